// Runs the chat inside a frame on another site, where it gets no cookies. The visitor's token goes in a header, and is
// kept in the frame's own storage, which the page around it can't read.
(function () {
  "use strict";
  const { header, token: spare } = document.currentScript.dataset;
  const KEY = "forecourt.visitor";

  // Where all storage is blocked, the conversation lasts as long as the page does.
  function stored(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }

  const token = stored((storage) => storage.getItem(KEY)) || spare;
  stored((storage) => storage.setItem(KEY, token));

  document.addEventListener("htmx:configRequest", (event) => {
    event.detail.headers[header] = token;
  });

  document.addEventListener("htmx:responseError", (event) => {
    if (event.detail.xhr.status === 401 && token !== spare) {
      stored((storage) => storage.removeItem(KEY));
      location.reload();
    }
  });

  // htmx has cancelled the click on each link that it follows. Any other would replace the frame with a refusal.
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (link && !event.defaultPrevented && !link.getAttribute("href").startsWith("#")) link.target = "_blank";
  });

  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.defaultPrevented && !document.querySelector("dialog[open], :popover-open")) {
      parent.postMessage("forecourt.close", "*");
    }
  });

  document.addEventListener("DOMContentLoaded", () => {
    // The frame must stay at the one address that may be framed, and out of the dealer's back button.
    htmx.config.historyEnabled = false;
    document.documentElement.classList.add("framed");
    htmx.process(document.body);
    document.getElementById("enter").click();
  });
})();
