interface Answer {
  /** Zero if none came. */
  status: number;
  body: string;
  markdown?: string;
}

/** Uses XMLHttpRequest because `fetch` reports no progress for uploads. */
export function send(address: string, file: File, progress: (share: number) => void): Promise<Answer> {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.upload.addEventListener("progress", ({ loaded, total }) => total > 0 && progress(loaded / total));
    request.addEventListener("loadend", () => {
      const { status, responseText: body } = request;
      resolve({ status, body, markdown: status === 200 ? markdownIn(body) : undefined });
    });
    request.open("POST", address);
    request.send(file);
  });
}

/** A proxy in between may answer with a page of its own. */
function markdownIn(body: string): string | undefined {
  try {
    const { markdown } = JSON.parse(body) as { markdown?: unknown };
    return typeof markdown === "string" ? markdown : undefined;
  } catch {
    return undefined;
  }
}
