// A real OpenID Connect provider on loopback, at which whoever `signedIn` names is signed in.

import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";
import type { Server } from "./server";

export class IdentityProvider {
  /** An email address. Without one, the person cancels. */
  signedIn?: string;
  isVerified = true;
  /** Changes the claims of ID tokens, which are then signed again. */
  claims: object = {};
  private readonly key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
  private readonly http = createServer();

  /** Restarts the app's server with the settings for this provider. */
  async serve(app: Server): Promise<void> {
    await once(this.http.listen(0, "127.0.0.1"), "listening");
    const issuer = `http://127.0.0.1:${(this.http.address() as AddressInfo).port}`;
    const client = { client_id: "sidelong", client_secret: "a secret for tests" };
    const provider = new Provider(issuer, {
      clients: [{ ...client, redirect_uris: [`${app.url}/sso/callback`] }],
      claims: { email: ["email", "email_verified"], profile: ["name"] },
      jwks: { keys: [this.key.export({ format: "jwk" })] },
      cookies: { keys: ["for tests"] },
      features: { devInteractions: { enabled: false } },
      pkce: { required: () => true },
      findAccount: (_, sub) => ({
        accountId: sub,
        claims: () => ({ sub, email: sub, email_verified: this.isVerified, name: "Night shift" }),
      }),
    });
    provider.use(async (context, next) => {
      await next();
      const body = context.body as { id_token?: string } | undefined;
      if (body?.id_token) body.id_token = this.amend(body.id_token);
    });
    const rest = provider.callback();
    this.http.on("request", (request, response) => {
      void (request.url?.startsWith("/interaction/")
        ? this.interact(provider, request, response)
        : rest(request, response));
    });
    await app.stop();
    Object.assign(app.settings, {
      SIDELONG_OIDC_ISSUER: issuer,
      SIDELONG_OIDC_CLIENT_ID: client.client_id,
      SIDELONG_OIDC_CLIENT_SECRET: client.client_secret,
      SIDELONG_OIDC_NAME: "Staff login",
    });
    await app.start();
  }

  stop(): void {
    this.http.closeAllConnections();
    this.http.close();
  }

  private amend(token: string): string {
    const [header, payload] = token.split(".");
    const claims = { ...(JSON.parse(Buffer.from(payload, "base64url").toString()) as object), ...this.claims };
    const signed = `${header}.${Buffer.from(JSON.stringify(claims)).toString("base64url")}`;
    return `${signed}.${sign("sha256", Buffer.from(signed), this.key).toString("base64url")}`;
  }

  private async interact(provider: Provider, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const accountId = this.signedIn;
    if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: "sidelong" });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }
}
