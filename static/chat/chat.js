// What the chat adds to its plain forms: a message that appears at once, focus, scroll, and a retry that keeps the text.
(() => {
  const byId = (id) => document.getElementById(id);
  const hasKeyboard = () => matchMedia("(pointer: fine)").matches;
  // One message is in flight at a time, so that they reach the server in the order they were sent.
  const outbox = [];
  let unsent = [];
  let place = null;

  function scrollToLatest() {
    const chat = byId("chat");
    const latest = [...(chat?.querySelectorAll(".said") ?? [])].at(-1);
    if (!latest) return;
    // The start of a long reply matters more than its end.
    const start = latest.getBoundingClientRect().top - chat.getBoundingClientRect().top + chat.scrollTop - 8;
    chat.scrollTop = start;
  }

  function showProblem(text) {
    const box = byId("problem");
    if (!box) return;
    box.hidden = !text;
    box.querySelector("p").textContent = text;
    byId("retry").hidden = !unsent.length;
  }

  function enqueue(message) {
    if (message.do && outbox.some((other) => other.do === message.do)) return;
    message.bubble = Object.assign(document.createElement("p"), {
      className: message.do ? "said clicked" : "said",
      textContent: message.do ? JSON.parse(message.do).label : message.text,
    });
    byId("chat").append(message.bubble);
    // A retry keeps its nonce, so that a message which did arrive is not taken in twice.
    message.nonce ??= crypto.getRandomValues(new Uint32Array(4)).join("");
    message.on_screen ??= byId("on-screen").value;
    unsent = [];
    showProblem("");
    scrollToLatest();
    if (outbox.push(message) === 1) sendNext();
  }

  function sendNext() {
    const [message] = outbox;
    if (!message) return;
    const { bubble, ...values } = message;
    htmx.ajax("POST", byId("say").action, { source: "#say", swap: "none", values }).catch(() => {});
  }

  const wordsOf = (messages) => messages.map((message) => message.text).filter(Boolean).join("\n");

  function giveBack(xhr) {
    const box = byId("message");
    unsent = outbox.splice(0);
    for (const message of unsent) message.bubble.remove();
    box.value = wordsOf([...unsent, { text: box.value }]);
    showProblem(explanation(xhr));
  }

  function retry() {
    const box = byId("message");
    const words = wordsOf(unsent);
    // Once the shopper has reworded it, it is a new message.
    if (!box.value.startsWith(words)) return byId("say").requestSubmit();
    box.value = box.value.slice(words.length).trimStart();
    unsent.forEach((message) => enqueue(message));
    if (words) box.focus();
  }

  function explanation(xhr) {
    const isOurs = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") && xhr.status < 500;
    return isOurs ? xhr.responseText : byId("problem")?.dataset.offline;
  }

  document.addEventListener("submit", (event) => {
    if (event.target.id !== "say" || !byId("chat")) return;
    event.preventDefault();
    const button = event.submitter;
    const box = byId("message");
    if (button?.name === "do") {
      byId("sheet").close();
      if (button.dataset.shows === "chat") byId("view-chat").checked = true;
      enqueue({ do: button.value });
    } else if (box.value.trim() && box.value === wordsOf(unsent)) {
      retry();
    } else if (box.value.trim()) {
      enqueue({ text: box.value });
      box.value = "";
      byId("view-chat").checked = true;
      box.focus();
    }
  });

  document.addEventListener("keydown", (event) => {
    if (event.target.id === "message" && event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      byId("say").requestSubmit();
    }
    const menu = event.key === "Escape" && document.querySelector(".menu[open]");
    if (menu) {
      menu.open = false;
      menu.querySelector("summary").focus();
    }
  });

  document.addEventListener("click", (event) => {
    const { target } = event;
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
    if (target.id === "sheet") target.close();
    if (target.id === "retry") retry();
    const share = target.closest(".share");
    if (share && navigator.clipboard) {
      event.preventDefault();
      navigator.clipboard.writeText(share.href).then(
        () => (share.querySelector("span").textContent = share.dataset.copied),
        () => open(share.href),
      );
    }
  });

  // A photo that fails to load gives way to the drawing beneath it.
  const dropIfBroken = (image) => image.matches?.(".photo") && image.complete && !image.naturalWidth && image.remove();
  document.addEventListener("error", (event) => dropIfBroken(event.target), true);

  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const isPage = detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/html");
    if (detail.boosted && isPage) detail.shouldSwap = true;
    const progress = detail.xhr.getResponseHeader("Forecourt-Progress");
    if (progress === null) return;
    const main = byId("main");
    if (!byId("chat") || Number(progress) < Number(main.dataset.progress)) {
      detail.shouldSwap = false;
      return;
    }
    main.dataset.progress = progress;
    const list = byId("on-screen").value;
    const focused = document.activeElement;
    const fromResults = Boolean(focused.closest("#results, #wishes, #sheet"));
    const form = byId("tail").querySelector("form");
    if (detail.requestConfig.elt.closest("#sheet")) byId("sheet").close();
    setTimeout(() => afterTurn(list, focused, fromResults, form));
  });

  function afterTurn(earlierList, focused, fromResults, earlierForm) {
    const seen = new Set();
    for (const exchange of document.querySelectorAll(".exchange")) {
      if (seen.has(exchange.dataset.sequence)) exchange.remove();
      seen.add(exchange.dataset.sequence);
    }
    if (!byId("chat")) return;
    if (byId("on-screen").value !== earlierList) byId("results").scrollTop = 0;
    scrollToLatest();
    const form = byId("tail").querySelector("form");
    if (form && form !== earlierForm && hasKeyboard()) {
      form.querySelector("input[name=name]")?.focus({ preventScroll: true });
    } else if (focused !== document.body && document.activeElement === document.body) {
      const inResults = byId("view-results").checked || (fromResults && hasKeyboard());
      byId(inResults ? "results-heading" : hasKeyboard() ? "message" : "chat").focus({ preventScroll: true });
    }
  }

  document.addEventListener("htmx:afterSwap", ({ detail }) => {
    if (detail.target?.id !== "sheet") return;
    if (!detail.target.open) detail.target.showModal();
    detail.target.querySelector("[aria-invalid]")?.focus();
  });

  // Coming back from a vehicle's page returns to the same place in the same list.
  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    if (!detail.requestConfig?.boosted) return;
    const isLink = detail.requestConfig.verb === "get";
    if (!isLink) place = null;
    else if (byId("chat")) place = { list: byId("on-screen").value, top: byId("results").scrollTop, view: byId("view-results").checked };
  });

  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (!detail.requestConfig) return;
    const isMessage = detail.requestConfig.elt.id === "say" && outbox.length;
    if (isMessage && detail.successful) {
      outbox.shift().bubble.remove();
      setTimeout(sendNext);
    } else if (isMessage) {
      giveBack(detail.xhr);
    } else if (!detail.successful && detail.requestConfig.elt.id !== "progress") {
      const isPage = detail.requestConfig.boosted && detail.xhr.getResponseHeader("Content-Type")?.includes("html");
      if (!isPage) showProblem(explanation(detail.xhr));
    }
  });

  // Safari lays the keyboard over the page instead of making the page shorter.
  visualViewport?.addEventListener("resize", () => {
    if (visualViewport.scale > 1.01) return;
    document.documentElement.style.setProperty("--visible-height", `${visualViewport.height}px`);
    if (byId("chat")) scrollTo(0, 0);
  });

  function start() {
    outbox.length = 0;
    unsent = [];
    document.querySelectorAll(".photo").forEach((photo) => photo.currentSrc && dropIfBroken(photo));
    scrollToLatest();
    if (place && place.list === byId("on-screen")?.value) {
      byId("view-results").checked = place.view;
      byId("results").scrollTop = place.top;
    }
    if (hasKeyboard() && self === top) byId("message")?.focus();
  }
  // However the page arrives: by a link, by the back button, or afresh.
  let main = byId("main");
  new MutationObserver(() => {
    if (main === (main = byId("main"))) return;
    setTimeout(start);
  }).observe(document.body, { childList: true });
  start();
})();
