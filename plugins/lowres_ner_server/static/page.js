// What every page needs: elements, requests and shortcuts.
// Users' texts and labels enter a page only as text nodes and attribute values.

export const $ = (id) => document.getElementById(id);
export const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

export function element(name, properties = {}, children = []) {
  const node = Object.assign(document.createElement(name), properties);
  for (const child of children) node.append(child);
  return node;
}

// A private page finds its token in its address, and takes it out of sight. Storage belongs to one port, so a
// reload and a second tab have the token, and no other server does.
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  localStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname);
  return true;
}
takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());
const isPrivate = "private" in document.documentElement.dataset;

/** GET, or POST a Blob or JSON. Gives JSON or a Blob, or throws an Error with a message for the user and a `status`. */
export async function call(path, body, signal) {
  const headers = isPrivate ? { Authorization: `Bearer ${localStorage.getItem("token")}` } : {};
  const request = { headers, signal };
  if (body !== undefined) {
    const isFile = body instanceof Blob;
    headers["Content-Type"] = isFile ? "application/octet-stream" : "application/json";
    Object.assign(request, { method: "POST", body: isFile ? body : JSON.stringify(body) });
  }
  // Resolved here, since fetch refuses a relative address on a page whose own address holds a password.
  const response = await fetch(new URL(path, location.origin + location.pathname), request).catch(() => {
    throw new Error("the server does not answer. Is it still running?");
  });
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  if (response.ok) return isJson ? response.json() : response.blob();
  const answer = isJson ? await response.json().catch(() => null) : null;
  const { status } = response;
  const cause = status === 413 ? "It takes nothing this large." : "Check that the server is running behind it.";
  const message = answer?.detail ?? `a proxy answered in the server's place, with the status ${status}. ${cause}`;
  throw Object.assign(new Error(message), { status, answer });
}

/** Add a message to the list #errors. `subject` may be a user's text. */
export function showError(subject, error) {
  $("errors").append(element("li", {}, [element("bdi", {}, [subject]), `: ${error.message}`]));
}

const PLACES = { BracketLeft: "[", BracketRight: "]", Period: ".", Comma: ",", Slash: "/" };

/** A key's name, in lower case if it is a letter. On a layout without Latin letters, its place decides. */
export function keyOf({ key, code }) {
  if (/^[ -~]$/.test(key)) return key.toLowerCase();
  if (/^[A-Z]\w+$/.test(key) && !["Dead", "Process", "Unidentified"].includes(key)) return key;
  return PLACES[code] ?? code.replace(/^(Key|Digit)/, "").toLowerCase();
}

/** Let each key press the visible button that names it in `data-key`, as in "h", "Shift+h" or "u Control+z". */
export function bindShortcuts() {
  document.addEventListener("keydown", (event) => {
    const key = keyOf(event);
    const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
    const pressing = ["Enter", " "].includes(key) && event.target.matches("button, a, summary, input");
    if (event.defaultPrevented || event.altKey || typing || pressing) return;
    const shift = event.shiftKey && /^[a-z]$|^\w\w/.test(key) ? "Shift+" : "";
    const name = `${event.ctrlKey || event.metaKey ? "Control+" : ""}${shift}${key === " " ? "Space" : key}`;
    const buttons = (document.querySelector("dialog[open]") ?? document).querySelectorAll("[data-key]");
    const button = [...buttons].find((node) => node.dataset.key.split(" ").includes(name) && node.offsetParent);
    if (!button) return;
    event.preventDefault();
    button.click();
  });
}
