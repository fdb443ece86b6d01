// Calls to /api/v1. A failure is an Error with the answer's `status`, `code` and `suggestions`.

const PATIENCE_MS = 20_000;
const PAUSE_MS = 700;

/** A list repeats its parameter, and an empty value is left out. */
export function address(path, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([name, values]) =>
    [values].flat().map((one) => [name, one]),
  );
  const query = String(new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")));
  return query ? `${path}?${query}` : path;
}

export const apiAddress = (path, parameters) => address(`/api/v1${path}`, parameters);

/** A tag for paths that escapes each value: at`/documents/${id}/map`. */
export const at = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export const get = (path, parameters) => patiently(() => call(apiAddress(path, parameters)).then(asJson));
export const post = (path, body, parameters) => send(path, body, parameters).then(asJson);
export const remove = (path) => call(apiAddress(path), { method: "DELETE" }).then(asJson);

export function send(path, body, parameters) {
  const headers = { "Content-Type": "application/json" };
  return call(apiAddress(path, parameters), { method: "POST", headers, body: JSON.stringify(body) });
}

/** Trades `?token=` for a cookie, and takes it out of the address, so that no bookmark or copied link holds it. */
export async function signInFromAddress() {
  const here = new URL(location);
  const token = here.searchParams.get("token");
  if (token === null) return;
  here.searchParams.delete("token");
  history.replaceState(history.state, "", here);
  await post("/session", { token }).catch(() => {}); // An earlier run's token must not stop anyone reading.
}

/** `onProgress` gets the share that has been sent, which fetch cannot tell. */
export function upload(path, parameters, files, onProgress) {
  const form = new FormData();
  for (const file of files) form.append("files", file);
  // Sending it twice does no harm: a paper that is there already is merged.
  return patiently(() => new Promise(attempt));

  function attempt(resolve, reject) {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onerror = () => reject(unreachable());
    request.onload = () =>
      request.status < 300 ? resolve(request.response) : reject(failure(request.status, request.response));
    request.open("POST", apiAddress(path, parameters));
    request.send(form);
  }
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Tries again while the network is away, and says so meanwhile. */
async function patiently(attempt) {
  let end;
  const notice = document.querySelector("#offline");
  try {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (!error.isUnreachable || Date.now() > (end ??= Date.now() + PATIENCE_MS)) throw error;
      }
      notice.hidden = false;
      await pause(PAUSE_MS);
    }
  } finally {
    if (end) notice.hidden = true;
  }
}

/** Wraps an async function so that only its newest call ever settles: a slow answer cannot overwrite a later one. */
export function newestOnly(ask) {
  let newest = 0;
  return async (...given) => {
    const turn = ++newest;
    const answer = ask(...given);
    await Promise.allSettled([answer]);
    return turn === newest ? answer : new Promise(() => {});
  };
}

async function call(url, options) {
  const response = await fetch(url, options).catch(() => Promise.reject(unreachable()));
  if (!response.ok) throw failure(response.status, await response.json().catch(() => null));
  return response;
}

const asJson = (response) => response.json().catch(() => Promise.reject(unreachable()));
const UNREACHABLE = "The server does not answer. Is `conceptatlas serve` still running?";
const unreachable = () => Object.assign(new Error(UNREACHABLE), { isUnreachable: true });

function failure(status, body) {
  return Object.assign(new Error(`The server answered with status ${status}.`), body?.error, { status });
}
