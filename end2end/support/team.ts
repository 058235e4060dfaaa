// Bringing a second person into the owner's workspace.

import { type App, PASSWORD } from "./app";

export const NIGHT = { Name: "Night shift", Email: "night@example.com", Password: PASSWORD };

export async function invite(owner: App, role: "an editor" | "a viewer"): Promise<string> {
  await owner.go("Members");
  await owner.press(`Invite ${role}`);
  const link = await owner.takeLink("Invitation link");
  await owner.go("Workspace board");
  return link;
}

/** For somebody who has just opened an invitation. */
export async function signUp(newcomer: App, answers: Record<string, string> = NIGHT): Promise<App> {
  await newcomer.fillIn(answers);
  await newcomer.ready();
  return newcomer;
}

export async function changeMember(owner: App, choice: string): Promise<void> {
  await owner.go("Members");
  await owner.press(/^Night shift: /);
  await owner.choose(choice);
}
