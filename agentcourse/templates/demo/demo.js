// The browser's half of the demo. It holds no state of the talk's: it presses the page's buttons.
(function start() {
  const page = document.querySelector(".al-demo:not(.al-started):has(.al-resume input)");
  if (!page) return setTimeout(start, 100);
  page.classList.add("al-started");
  const alone = "voila" in document.body.dataset; // and not one output among a notebook's many
  const find = selector => page.querySelector(selector);
  const field = name => find(`.al-${name} input`);

  // Keys

  const STEPS = { pagedown: "next", arrowright: "next", arrowdown: "next", pageup: "back", arrowleft: "back", arrowup: "back" };
  let textBefore = "";
  page.addEventListener("focusin", event => (textBefore = event.target.value));

  function edit(box) {
    box.focus();
    box.select();
  }

  function inATextBox(event, box) {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") box.value = textBefore;
    box.dispatchEvent(new Event("change", { bubbles: true })); // the kernel gets the text first
    box.blur(); // so that the clicker works again
    if (box.closest(".al-forgery")) find(event.key === "Enter" ? ".al-panel button" : ".al-key-escape").click();
  }

  function press(key, shift) {
    if (key === "n") {
      const list = find(".al-scenario select");
      list.selectedIndex = (list.selectedIndex + (shift ? list.length - 1 : 1)) % list.length;
      list.dispatchEvent(new Event("change", { bubbles: true }));
      return true;
    }
    const target = /^[1-9]$/.test(key)
      ? page.querySelectorAll(".al-panel button")[key - 1]
      : find(`.al-key-${CSS.escape(STEPS[key] ?? key)}`);
    key === "g" ? edit(target.querySelector("input")) : target?.click();
    return Boolean(target);
  }

  addEventListener("keydown", event => {
    const target = event.target;
    if (!(alone || page.contains(target)) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches?.("input[type=text], textarea")) return inATextBox(event, target);
    const key = event.key.toLowerCase(), wasBlank = page.matches(".al-blank");
    if (wasBlank || key === "b" || key === ".") {
      page.classList.toggle("al-blank", event.repeat ? wasBlank : !wasBlank);
      event.stopPropagation();
      return event.preventDefault();
    }
    // A letter on a list would choose whatever begins with it, and the run would be lost.
    const typedOnAList = target.matches?.("select") && /^(\S|end)$/.test(key);
    if ((event.repeat && !STEPS[key]) || press(key, event.shiftKey) || typedOnAList) {
      if (key !== "tab") event.preventDefault();
      event.stopPropagation();
    }
  }, true);

  page.addEventListener("click", event => event.isTrusted && page.classList.remove("al-blank"));

  let forgeryBox = null;
  new MutationObserver(() => {
    const box = find(".al-forgery input");
    if (box && !forgeryBox) edit(box);
    forgeryBox = box;
  }).observe(find(".al-panel"), { childList: true, attributes: true, subtree: true });

  keepStagesFitted(find(".al-screen"));

  // The bookmark, and the beat. A kernel that stops echoing the beat has gone.

  const KEY = `agentcourse.demo.${ {{ language()|tojson }} }`, PATIENCE = 5; // beats
  const keep = () => alone && field("bookmark").value && sessionStorage.setItem(KEY, field("bookmark").value);
  field("resume").value = (alone && sessionStorage.getItem(KEY)) || "new";
  field("resume").dispatchEvent(new Event("change", { bubbles: true }));
  addEventListener("pagehide", keep);

  let echo = "", missed = 0;
  const beating = setInterval(() => {
    keep();
    if (page.matches(".jupyter-widgets-disconnected") && !alone) return clearInterval(beating);
    missed = field("echo").value === echo ? missed + 1 : 0;
    echo = field("echo").value;
    if (alone) document.querySelector(".al-gone").hidden = missed < PATIENCE;
    if ((alone || page.matches(".al-busy")) && (missed < PATIENCE || !alone)) find(".al-beat").click();
  }, 1000);
})();
