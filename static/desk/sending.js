// Posting the answer form, and what can go wrong on the way.

const PATIENCE_MS = 15000;
const RETRY_MS = [1000, 2000, 4000, 8000];

// A failure that may pass, so the request is worth sending again.
export class Unsent extends Error {
  constructor(sentence, ...buttons) {
    super(sentence);
    this.buttons = buttons;
  }
}

export function retryDelay(failures) {
  return RETRY_MS[Math.min(failures, RETRY_MS.length - 1)];
}

export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

// Resolves to the server's considered reply, which may be a refusal, or throws Unsent.
export async function send(answer, url, extra = {}, keepalive = false) {
  const post = () => {
    const body = new URLSearchParams([...new FormData(answer.form), ...Object.entries(extra)]);
    return request(url, { method: "POST", body, keepalive });
  };
  let reply = await post();
  if (reply.status === 403 && (await renewToken(answer))) reply = await post();
  if (reply.type === "opaqueredirect" || reply.status === 403) throw new Unsent("Your sign-in has expired.", "sign-in");
  if (reply.status >= 500) throw new Unsent(reply.isSentence ? reply.text : "The server is not answering.");
  return reply;
}

async function request(url, options) {
  try {
    const headers = { "HX-Request": "true" };
    const response = await fetch(url, { headers, redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS), ...options });
    const isSentence = response.headers.get("Content-Type")?.startsWith("text/plain");
    return { status: response.status, type: response.type, headers: response.headers, isSentence, text: await response.text() };
  } catch {
    throw new Unsent("The server cannot be reached.");
  }
}

// Signing in again in another tab replaces the form's token. The new one is taken only if the same expert signed
// in: on a shared computer, a colleague may hold the same case.
async function renewToken({ desk, form }) {
  const page = parse((await request(form.action)).text);
  if (page.querySelector(".desk")?.dataset.case !== desk.dataset.case) return false;
  const selector = "[name=csrfmiddlewaretoken]";
  document.querySelectorAll(selector).forEach((input) => (input.value = page.querySelector(selector).value));
  return true;
}
