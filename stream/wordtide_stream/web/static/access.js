// Sends the page's requests, with the token if the service wants one. It is kept for this tab only.

import { byId, show } from "./dom.js";

const KEY = "wordtide-token";

let token = stored((storage) => storage.getItem(KEY)) ?? "";
let entry = null; // while the form waits for a token, the promise that one has been entered

// A browser that blocks cookies refuses storage too. The token then lasts until a reload.
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

// A header holds bytes, and the service reads a token's as UTF-8.
const bearer = (text) => `Bearer ${String.fromCharCode(...new TextEncoder().encode(text))}`;

async function askForToken() {
  show("lock-problem", token && "That token is wrong.");
  stored((storage) => storage.removeItem(KEY));
  byId("state").className = "waiting";
  show("state", "Needs a token");
  byId("lock").hidden = false;
  byId("token").focus();
  await new Promise((entered) => byId("lock").addEventListener("submit", entered, { once: true }));
  token = byId("token").value.trim();
  stored((storage) => storage.setItem(KEY, token));
  byId("lock").reset();
  entry = null;
}

// Like fetch, but a request that is refused for its token waits for another and is sent again.
// `patience` is the most milliseconds that one attempt may take.
export async function request(route, { headers, patience, ...options } = {}) {
  for (;;) {
    await entry;
    const sent = token;
    let response;
    try {
      response = await fetch(route, {
        ...options,
        headers: { ...headers, ...(sent && { Authorization: bearer(sent) }) },
        signal: patience && AbortSignal.timeout(patience),
      });
    } finally {
      if (response?.status !== 401 && !entry) byId("lock").hidden = true;
    }
    if (response.status !== 401) return response;
    if (sent === token) entry ??= askForToken();
  }
}

// Returns the query for links, and gives it to those in the footer. A link may be passed on, so it
// carries the read-only token, whichever token was entered.
export async function refreshLinks(options) {
  const { read_token } = await (await request("v1/read-token", options)).json();
  const query = read_token ? `?${new URLSearchParams({ token: read_token })}` : "";
  for (const link of document.querySelectorAll("a.guarded")) link.search = query;
  return query;
}

byId("lock").addEventListener("submit", (event) => event.preventDefault());
