// Keeps the ticks for comparing while lists are redrawn and paged.
(() => {
  const MOST = 4;
  const ticked = new Set();

  function draw() {
    const bar = document.getElementById("compare");
    if (!bar) return;
    const boxes = [...document.querySelectorAll("input[type=checkbox][name=v]")];
    for (const box of boxes) {
      box.checked = ticked.has(box.value);
      box.disabled = ticked.size >= MOST && !box.checked;
    }
    bar.querySelectorAll("input").forEach((input) => input.remove());
    for (const value of ticked) {
      if (boxes.some((box) => box.value === value)) continue;
      bar.append(Object.assign(document.createElement("input"), { type: "hidden", name: "v", value }));
    }
    bar.querySelector(".primary").disabled = ticked.size < 2;
  }

  document.addEventListener("change", ({ target }) => {
    if (target.name !== "v") return;
    ticked[target.checked ? "add" : "delete"](target.value);
    draw();
  });
  document.addEventListener("reset", ({ target }) => {
    if (target.id !== "compare") return;
    ticked.clear();
    setTimeout(draw);
  });
  document.addEventListener("htmx:load", draw);
})();
