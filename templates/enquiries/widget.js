// Adds the chat's button to the dealer's page. It lives in a shadow root, so neither side's styles reach the other.
(function (options) {
  "use strict";
  const chat = new URL(document.currentScript.src).origin;
  if (!options.origins.includes(location.origin)) {
    console.warn(`Forecourt: add ${location.origin} to the sites that show the chat, at ${chat}/admin/`);
    return;
  }
  const OPEN = "forecourt.open";

  function make(parent, tag, properties) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
  }

  // A browser that blocks all storage throws on any use of it. The chat then just starts closed on each page.
  function stored(use) {
    try {
      return use(sessionStorage);
    } catch {
      return null;
    }
  }

  function start() {
    if (document.querySelector("forecourt-chat")) return;
    const host = make(document.body, "forecourt-chat", { hidden: true });
    host.style.setProperty("--brand", options.colour);
    const root = host.attachShadow({ mode: "open" });
    const styles = make(root, "link", { rel: "stylesheet", href: chat + options.styles });
    const launcher = make(root, "button", { className: "launcher", textContent: options.label, ariaExpanded: "false" });
    const panel = make(root, "div", { className: "panel", role: "dialog", ariaLabel: options.title, hidden: true });
    const closer = make(panel, "button", { className: "closer", textContent: options.close });
    let frame = null;

    function show(open) {
      // Nothing of the chat is fetched until someone opens it.
      if (open) frame ??= make(panel, "iframe", { src: chat + options.frame, title: options.title, allow: "clipboard-write" });
      panel.hidden = !open;
      launcher.ariaExpanded = String(open);
      stored((storage) => storage.setItem(OPEN, open ? "1" : ""));
    }

    function close() {
      show(false);
      launcher.focus();
    }

    launcher.addEventListener("click", () => {
      show(true);
      frame.focus();
    });
    closer.addEventListener("click", close);
    panel.addEventListener("keydown", (event) => event.key === "Escape" && close());
    addEventListener("message", (event) => {
      if (frame && event.source === frame.contentWindow && event.data === "forecourt.close") close();
    });
    styles.addEventListener("load", () => {
      host.hidden = false;
      // On a phone the chat covers the page, which the shopper has just asked to see.
      if (stored((storage) => storage.getItem(OPEN)) && matchMedia("(width > 600px)").matches) show(true);
    });
  }

  if (document.body) start();
  else addEventListener("DOMContentLoaded", start);
})({{ options|safe }});
