// Stands in for your login. A player is whoever holds a secret that the browser made up: see join.ts.
import { createHash } from "node:crypto";
import { type Client, ErrorCode, ServerError } from "@colyseus/core";

/** For a room's `onAuth`. Other players can read a unit's owner, so the id is a hash and not the secret. */
export async function logIn(secret: string | undefined): Promise<{ id: string }> {
  if (!secret) throw new ServerError(ErrorCode.AUTH_FAILED, "Set client.auth.token to a secret of your own");
  return { id: createHash("sha256").update(secret).digest("base64url").slice(0, 16) };
}

/** Unlike a session id, it is the same at every visit. */
export const playerIdOf = (client: Client): string => client.auth.id;
