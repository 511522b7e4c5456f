// Runs the chat inside a frame on another site, where its cookies are withheld. The visitor's token goes in a header.
(function () {
  "use strict";
  const { header, token: spare } = document.currentScript.dataset;
  const KEY = "forecourt_frame";
  const A_YEAR = 365 * 24 * 60 * 60;

  // Browsers that block third-party cookies leave a frame its local storage, or a partitioned cookie, or both. Each is
  // kept apart for the site around the frame, which can't read it. With neither, the chat lasts as long as the page.
  const stores = [
    { read: () => localStorage.getItem(KEY), write: (value) => localStorage.setItem(KEY, value) },
    {
      read: () => document.cookie.match(`(?:^|; )${KEY}=([^;]*)`)?.[1],
      write: (value) => {
        document.cookie = `${KEY}=${value}; Max-Age=${A_YEAR}; Path=${location.pathname}; Secure; SameSite=None; Partitioned`;
      },
    },
  ];

  function inEachStore(use) {
    return stores.map((store) => {
      try {
        return use(store);
      } catch {
        return null;
      }
    });
  }

  const token = inEachStore((store) => store.read()).find(Boolean) ?? spare;
  inEachStore((store) => store.write(token));

  document.addEventListener("htmx:configRequest", (event) => {
    event.detail.headers[header] = token;
  });

  document.addEventListener("htmx:responseError", (event) => {
    if (event.detail.xhr.status === 401 && token !== spare) {
      inEachStore((store) => store.write(""));
      location.reload();
    }
  });

  // htmx has cancelled the click on each link that it follows. Any other would replace the frame with a refusal.
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (link && !event.defaultPrevented && !link.getAttribute("href").startsWith("#")) link.target = "_blank";
  });

  addEventListener("keydown", (event) => {
    const closesSomethingElse = document.querySelector("dialog[open], .menu[open]");
    if (event.key === "Escape" && !closesSomethingElse) parent.postMessage("forecourt.close", "*");
  }, true);

  document.addEventListener("DOMContentLoaded", () => {
    // The frame must stay at the one address that may be framed, and out of the dealer's back button.
    htmx.config.historyEnabled = false;
    htmx.process(document.body);
    const enter = document.getElementById("enter");
    // If the chat does not come, the link is there to try again.
    enter.addEventListener("htmx:afterRequest", () => (enter.hidden = false));
    enter.click();
  });
})();
