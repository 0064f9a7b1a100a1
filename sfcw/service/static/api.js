// Calls the service. Every failure becomes an Error whose message is fit to show.

import { html } from "./dom.js";
import { askForToken, currentToken } from "./token.js";

export const get = async (route, query, signal) => (await call(route, { query, signal })).json();

export const post = (route, value, options) =>
  call(route, { ...options, body: JSON.stringify(value), type: "application/json" });

export const send = async (route, value, signal) => (await post(route, value, { signal })).json();

/** A call that is refused for its token waits for the user to give one, and is then made again. */
export async function call(route, options) {
  const { query, body, type, signal, keepalive, method = type ? "POST" : "GET" } = options;
  const token = currentToken();
  const headers = { ...(type && { "Content-Type": type }), ...(token && { Authorization: `Bearer ${token}` }) };
  const request = { method, headers, body, signal, keepalive };
  const response = await fetch(`v1/${route}?${queryString(query)}`, request).catch(() => {
    throw new Error("the service does not answer; is it still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    if (token === currentToken()) await askForToken();
    return call(route, options);
  }
  const { error, ...details } = await response.json().catch(() => ({}));
  const { status } = response;
  throw Object.assign(new Error(error ?? `the server answered ${status}`), details, { status });
}

export const queryString = (values = {}) => new URLSearchParams(Object.entries(values).filter(([, value]) => value));

/** The whole lines of a response, in groups, as they arrive. */
export async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const group = (unfinished + chunk.value).split("\n");
    unfinished = group.pop();
    yield group;
  }
}

export async function download(name, route, options) {
  const href = URL.createObjectURL(await (await call(route, options)).blob());
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
