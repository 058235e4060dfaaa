// What an editor keeps while it signs in, and the port on which it waits for the browser to come back.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import {
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { expect } from "@playwright/test";
import { Mcp } from "./mcp";
import type { Server } from "./server";

export class SignIn implements OAuthClientProvider {
  redirectUrl = "";
  /** Where the editor would open the browser. */
  address = "";
  saved?: StoredOAuthTokens;
  registered?: StoredOAuthClientInformation;
  private verifier = "";
  private discovered?: OAuthDiscoveryState;
  private readonly listener = createServer((_, response) => response.end("Back in the editor"));

  constructor(private readonly server: Server) {}

  /** Goes as far as an editor does before it needs its user. */
  async begin(): Promise<void> {
    await once(this.listener.listen(0, "127.0.0.1").unref(), "listening");
    this.redirectUrl = `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}/callback`;
    await expect(new Mcp("2025-11-25").client.connect(this.transport())).rejects.toThrow(UnauthorizedError);
  }

  async finish(cameBackTo: string): Promise<Mcp> {
    await this.transport().finishAuth(new URL(cameBackTo).searchParams);
    const mcp = new Mcp("2026-07-28");
    await mcp.client.connect(this.transport());
    return mcp;
  }

  get clientMetadata() {
    return {
      client_name: "Test editor",
      redirect_uris: [this.redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
    };
  }

  state = () => "a b&c";
  clientInformation = () => this.registered;
  saveClientInformation = (client: StoredOAuthClientInformation) => void (this.registered = client);
  tokens = () => this.saved;
  saveTokens = (tokens: StoredOAuthTokens) => void (this.saved = tokens);
  codeVerifier = () => this.verifier;
  saveCodeVerifier = (verifier: string) => void (this.verifier = verifier);
  discoveryState = () => this.discovered;
  saveDiscoveryState = (state: OAuthDiscoveryState) => void (this.discovered = state);
  redirectToAuthorization = (address: URL) => void (this.address = address.href);

  private transport(): StreamableHTTPClientTransport {
    return new StreamableHTTPClientTransport(new URL("/mcp", this.server.url), { authProvider: this });
  }
}
