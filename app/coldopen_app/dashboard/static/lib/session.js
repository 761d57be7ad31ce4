// Who is signed in. The session itself is a cookie that no script can read.

import { actFor, call, get } from "./api.js";

export const session = { key: null };

export const mayWrite = () => session.key.scope !== "read";

export function become(key) {
  session.key = key;
  actFor(key?.client);
}

export async function resume() {
  try {
    become(await get("session"));
  } catch (error) {
    if (error.status !== 401) throw error;
    become(null);
  }
}

/** `secret` is an API key, or the ticket in the link that `serve` prints. */
export async function signIn(secret) {
  await call("POST", "session", { headers: { Authorization: `Bearer ${secret}` } });
  await resume();
}

export async function signOut() {
  await call("DELETE", "session");
  dispatchEvent(new CustomEvent("signedout"));
}
