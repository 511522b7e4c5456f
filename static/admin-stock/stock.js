"use strict";

document.addEventListener("DOMContentLoaded", () => {
  for (const row of document.querySelectorAll("#result_list tr:has([data-quick])")) editInPlace(row);
  for (const list of document.querySelectorAll("textarea[data-photos]")) arrangePhotos(list);
  for (const cell of document.querySelectorAll("[data-examples]")) showExamples(cell);
  if (document.getElementById("import-progress")) followProgress();
});

function editInPlace(row) {
  const price = row.querySelector("[data-quick=price]");
  const note = row.querySelector("[role=status]");
  // One at a time, so that each save carries the version that the last one made.
  let saving = Promise.resolve();

  async function save(box, value) {
    const body = new FormData();
    body.set("csrfmiddlewaretoken", box.form.elements.csrfmiddlewaretoken.value);
    body.set("seen", price.dataset.seen);
    body.set(box.dataset.quick, value);
    try {
      const response = await fetch(price.dataset.address, { method: "POST", body });
      const now = await response.json();
      price.dataset.seen = now.seen;
      if (!response.ok) for (const each of row.querySelectorAll("[data-quick]")) each.value = now[each.dataset.quick];
      note.textContent = now.message;
      note.className = response.ok ? "saved" : "unsaved";
    } catch {
      note.textContent = note.dataset.failed;
      note.className = "unsaved";
    }
  }

  row.addEventListener("change", ({ target }) => {
    if (!target.dataset.quick) return;
    const value = target.value;
    note.textContent = "";
    saving = saving.then(() => save(target, value));
  });
  // Enter would otherwise submit the list's bulk action.
  price.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    price.blur();
    price.focus();
  });
}

function arrangePhotos(list) {
  const copy = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
  const tiles = Object.assign(document.createElement("ol"), { className: "photos" });
  const addresses = copy("photo-addresses");
  list.before(tiles, addresses);
  addresses.append(list);
  addresses.open = list.hasAttribute("aria-invalid");

  function draw() {
    tiles.replaceChildren(
      ...list.value.split(/\s+/).filter(Boolean).map((address) => {
        const tile = copy("photo-tile");
        tile.dataset.address = tile.querySelector("img").src = address;
        return tile;
      }),
    );
  }

  function keep() {
    list.value = [...tiles.children].map((tile) => tile.dataset.address).join("\n");
  }

  let dragged = null;
  tiles.addEventListener("dragstart", ({ target }) => (dragged = target.closest("li")));
  tiles.addEventListener("dragend", () => (dragged = null));
  tiles.addEventListener("dragover", (event) => dragged && event.preventDefault());
  tiles.addEventListener("drop", (event) => {
    event.preventDefault();
    const tile = event.target.closest("li");
    if (!tile || tile === dragged) return;
    tile[tile.compareDocumentPosition(dragged) & Node.DOCUMENT_POSITION_FOLLOWING ? "before" : "after"](dragged);
    keep();
  });
  tiles.addEventListener("click", ({ target }) => {
    const tile = target.closest("li");
    if (target.dataset.move === "0") tile.remove();
    if (target.dataset.move === "-1") tile.previousElementSibling?.before(tile);
    if (target.dataset.move === "1") tile.nextElementSibling?.after(tile);
    target.focus();
    keep();
  });
  list.addEventListener("change", draw);
  draw();
}

function showExamples(cell) {
  const examples = JSON.parse(document.getElementById("column-examples").textContent);
  const column = cell.parentElement.querySelector("select");
  const show = () => (cell.textContent = examples[column.value] ?? "");
  column.addEventListener("change", show);
  show();
}

async function followProgress() {
  try {
    const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    const progress = page.getElementById("import-progress");
    if (!progress) return location.reload();
    const shown = document.getElementById("import-progress");
    if (shown.innerHTML !== progress.innerHTML) shown.replaceChildren(...progress.childNodes);
  } catch {
    // The server may be restarting. The import resumes when it is back.
  }
  setTimeout(followProgress, 700);
}
