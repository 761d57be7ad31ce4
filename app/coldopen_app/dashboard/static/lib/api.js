// The HTTP API. Paths are relative, so the dashboard also works under a proxy's prefix.

const MARK = { "Coldopen-Dashboard": "1" }; // Which no other site's page can send.

let account = new AbortController();

/** Requests are this client's from now on, and those that wait for the last one are ended. */
export function actFor(client = "") {
  account.abort();
  account = new AbortController();
  MARK["Coldopen-Client"] = encodeURIComponent(client);
}

/** Aborts when whoever is signed in now signs out. */
export const whileSignedIn = () => account.signal;

export class ApiError extends Error {
  constructor(status, problem) {
    super(
      problem?.detail ??
        (status ? `The server answered ${status}.` : "The server cannot be reached."),
    );
    this.status = status;
    this.code = problem?.code;
  }
}

function outcome(path, status, text) {
  if (status >= 200 && status < 300) return text ? JSON.parse(text) : null;
  let problem = null;
  try {
    problem = JSON.parse(text);
  } catch {
    // A proxy's error page has only its status to tell.
  }
  const detail = problem?.code === "other_client" ? problem.detail : null;
  if (status === 401 && path !== "session") dispatchEvent(new CustomEvent("signedout", { detail }));
  throw new ApiError(status, problem);
}

export function withQuery(path, query = {}) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  return given.size ? `${path}?${given}` : path;
}

export async function call(method, path, { query, json, signal, headers } = {}) {
  let status = 0;
  let text = "";
  try {
    const response = await fetch(withQuery(path, query), {
      method,
      signal,
      headers: { ...MARK, ...(json && { "Content-Type": "application/json" }), ...headers },
      body: json && JSON.stringify(json),
    });
    text = await response.text();
    status = response.status;
  } catch {
    signal?.throwIfAborted();
  }
  return outcome(path, status, text);
}

export const get = (path, query, signal) => call("GET", path, { query, signal });
export const post = (path, json) => call("POST", path, { json });

/** A file's bytes up to `stop`. They skip the browser's cache, where ranges wait for each other. */
export async function bytes(path, first, stop, signal) {
  const headers = { ...MARK, Range: `bytes=${first}-${stop - 1}` };
  let response;
  try {
    response = await fetch(path, { headers, signal, cache: "no-store" });
    if (response.ok) return await response.arrayBuffer();
  } catch {
    signal.throwIfAborted();
    throw new ApiError(0);
  }
  return outcome(path, response.status, await response.text());
}

/** Through XMLHttpRequest, as `fetch` does not report how much has been sent. */
export async function upload(path, form, onProgress, signal) {
  const request = new XMLHttpRequest();
  await new Promise((resolve) => {
    request.open("POST", path);
    for (const header of Object.entries(MARK)) request.setRequestHeader(...header);
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onloadend = resolve;
    signal.addEventListener("abort", () => request.abort());
    request.send(form);
  });
  signal.throwIfAborted();
  return outcome(path, request.status, request.responseText);
}

/** This plays even when the show has opted out. The query tells one edit from the next. */
export const trailerSource = (id, { url, revision }, which) =>
  withQuery(`v1/episodes/${id}/trailer.mp3`, { ...which, edit: url.slice(-12, -4), revision });

/** A public address may be a CDN's. The page takes the same file from this server. */
export const local = (address) => address.slice(address.lastIndexOf("/t/") + 1);
