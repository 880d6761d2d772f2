// The player. It holds no tokenizer logic: a source hands it finished frames, whose HTML was
// built by bpe_ui/markup.py, where all text is escaped.

const ICONS = {
  first: "M5 5h2.5v14H5zM19 5v14L9 12z",
  back: "M15.5 4l1.8 1.8L11.1 12l6.2 6.2-1.8 1.8-8-8z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  next: "M8.5 4L6.7 5.8 12.9 12l-6.2 6.2L8.5 20l8-8z",
  last: "M16.5 5H19v14h-2.5zM5 5v14l10-7z",
};
const SPEEDS = [0.5, 1, 2, 5, 20];
const REST = 400; // milliseconds of quiet before the page is told where the player is
const button = (action, label, key) =>
  `<button data-action="${action}" aria-label="${label}" title="${label} (${key})">
   <svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[action]}"/></svg></button>`;
const TEMPLATE = `
  <div class="controls">
    <div class="buttons">${button("first", "First", "Home")}${button("back", "Back", "←")}
      ${button("play", "Play", "Space")}${button("next", "Next", "→")}${button("last", "Last", "End")}</div>
    <input class="scrubber" type="range" aria-label="Scrubber">
    <label class="jump" title="Jump to a step (G)"><span class="unit"></span>
      <input type="number" aria-label="Jump to step"><span class="of"></span></label>
    <select class="speed" aria-label="Speed" title="Steps a second (+ and −)">
      ${SPEEDS.map((speed) => `<option value="${speed}">${speed}/s</option>`).join("")}</select>
    <button class="mode" data-action="guess" title="Hide the answer until you pick a pair">Guess first</button>
    <button class="mode" data-action="present" title="Large type (P; Esc leaves)">Present</button>
  </div>
  <div class="say" role="status" aria-live="polite" aria-atomic="true"><span class="unseen"></span>
    <b class="verdict"></b><span class="sentence"></span><span class="ask">Which pair is merged next? Pick one.</span></div>
  <div class="stage">
    <section class="main"><header><h2></h2><span class="status"></span></header><div class="body" tabindex="0"></div></section>
    <section class="side"><header><h2></h2><span class="extra"></span></header>
      <div class="ranking" role="img" aria-label="Bar chart"></div><div class="guesses"></div></section>
  </div>
  <section class="own"><label><h2></h2><textarea rows="2" dir="auto" spellcheck="false"></textarea></label>
    <div class="cut" tabindex="0"></div></section>
  <div class="curves"></div>`;

class Player {
  // `host` may have rested(view, typed), moved(view) and picked(choice).
  constructor(parent, plotly, host, isMain) {
    Object.assign(this, { host, isMain, view: {}, answered: new Map(), closing: new AbortController() });
    this.root = Object.assign(document.createElement("div"), { className: "lab player loading", tabIndex: -1 });
    this.root.innerHTML = TEMPLATE;
    parent.append(this.root);
    this.$(".speed").value = "1";
    this.$(".speed").onchange = () => this.byPointer && this.focus();
    this.$("[data-action=present]").hidden = !isMain;
    this.listen();
    this.resizes = new ResizeObserver(() => this.resized());
    this.resizes.observe(this.root);
    plotly.then((Plotly) => this.redraw((this.Plotly = Plotly)), (error) => this.fail(error));
  }

  $(selector) {
    return this.root.querySelector(selector);
  }

  focus() {
    this.root.focus({ preventScroll: true });
  }

  close() {
    this.pause();
    clearTimeout(this.resting);
    this.closing.abort();
    this.resizes.disconnect();
    this.root.querySelectorAll(".js-plotly-plot").forEach((chart) => this.Plotly.purge(chart));
    this.root.remove();
  }

  // A source has outline(), frames(window) and texts(window, text).
  async open(source, view) {
    this.pause();
    clearTimeout(this.resting);
    Object.assign(this, { source, hasFailed: false, outline: null, frame: null, answered: new Map() });
    Object.assign(this.view, view);
    const outline = await source.outline().catch((error) => this.fail(error));
    if (!outline || source !== this.source) return;
    this.outline = { first: 0, ...outline };
    this.frames = new Windows(source.frames, () => this.paint(), (error) => this.fail(error));
    this.layOut();
    this.setText(this.view.text);
    this.go(this.view.step, false);
    this.redraw();
  }

  layOut() {
    const { titles, first, last, unit, curves, canGuess } = this.outline;
    for (const [panel, title] of [[".main", titles.main], [".side", titles.chart], [".own", titles.text]]) {
      this.$(panel).hidden = !title;
      this.$(`${panel} h2`).textContent = title;
    }
    this.root.classList.toggle("charted", Boolean(titles.chart));
    this.$("[data-action=guess]").hidden = !canGuess;
    this.$(".unit").textContent = unit;
    this.$(".of").textContent = `of ${this.valueAt(last).toLocaleString("en")}`;
    Object.assign(this.$(".scrubber"), { min: first, max: last });
    Object.assign(this.$(".jump input"), { min: this.valueAt(first), max: this.valueAt(last) });
    this.$("textarea").readOnly = Boolean(this.source.isFixed);
    const holder = this.$(".curves");
    if (holder.children.length !== curves.length) {
      holder.querySelectorAll(".js-plotly-plot").forEach((chart) => this.Plotly.purge(chart));
      holder.innerHTML = '<section><h2></h2><div class="plot"><div></div><i hidden></i></div></section>'.repeat(curves.length);
    }
    curves.forEach(({ title, figure }, index) => {
      holder.children[index].querySelector("h2").textContent = title;
      holder.children[index].querySelector(".plot").style.height = `${figure.layout.height}px`;
    });
  }

  valueAt(step) {
    return this.outline.values?.[step] ?? step;
  }

  stepNear(value) {
    const distances = this.outline.values?.map((each) => Math.abs(each - value));
    return distances ? distances.indexOf(Math.min(...distances)) : Math.round(value);
  }

  setText(text) {
    this.view.text = text;
    if (this.$("textarea").value !== text) this.$("textarea").value = text;
    const { source } = this;
    if (!this.outline?.titles.text) return;
    this.texts = new Windows((number) => source.texts(number, text), () => this.paint(), (error) => this.fail(error));
  }

  // The step changes at once, whether or not its frame is here, so that no key press is lost.
  go(step, tell = true) {
    if (!this.outline) return void (this.view.step = Math.max(step, 0));
    const { first, last, window, titles } = this.outline;
    step = Math.min(Math.max(step, first), last);
    this.root.classList.toggle("forward", step === this.view.step + 1);
    this.view.step = this.$(".scrubber").value = step;
    this.$(".scrubber").setAttribute("aria-valuetext", `${this.outline.unit} ${this.valueAt(step)}`);
    this.$(".jump input").value = this.valueAt(step);
    const near = [step, step + window, step - window / 2].filter((each) => each >= first);
    const numbers = near.map((each) => Math.floor(Math.min(each, last) / window));
    this.frames.want(numbers);
    if (titles.text) this.texts.want(numbers);
    this.paint();
    this.host.moved?.(this.view);
    if (tell) this.rest();
  }

  rest() {
    clearTimeout(this.resting);
    this.resting = this.playing ? null : setTimeout(() => this.flush(), REST);
  }

  flush() {
    if (!this.resting && !this.playing) return;
    clearTimeout(this.resting);
    this.resting = null;
    this.host.rested?.({ ...this.view }, this.typed);
    this.typed = false;
  }

  paint() {
    if (!this.outline) return;
    const { step, guess, present } = this.view;
    const [number, place] = [Math.floor(step / this.outline.window), step % this.outline.window];
    const frame = this.frames.get(number)?.[place];
    const texts = this.outline.titles.text && this.texts.get(number);
    if (texts) this.fill(".cut", texts.pictures[texts.steps[place]]);
    this.root.classList.toggle("waiting", !frame);
    this.root.classList.toggle("presenting", Boolean(present && this.isMain));
    this.$("[data-action=present]").setAttribute("aria-pressed", Boolean(present));
    this.$("[data-action=guess]").setAttribute("aria-pressed", Boolean(guess));
    if (!frame) return;
    this.root.classList.toggle("guessing", Boolean(guess && frame.guess) && !this.answered.has(step));
    this.$(".verdict").textContent = guess ? (this.answered.get(step) ?? "") : "";
    if (frame === this.frame) return;
    this.frame = frame;
    this.root.classList.remove("loading");
    this.root.dataset.step = step;
    this.$(".say .unseen").textContent = `${this.outline.unit} ${this.valueAt(step)}. `;
    this.$(".status").textContent = frame.status;
    this.fill(".sentence", frame.say);
    this.fill(".main .body", frame.main);
    this.fill(".extra", this.host.picked ? frame.extra : "");
    this.fill(".guesses", frame.guess);
    this.moveCursors();
    this.followWithBars();
  }

  fill(selector, html) {
    const element = this.$(selector);
    if (element.shown !== html) element.innerHTML = element.shown = html;
  }

  fail(error) {
    this.hasFailed = true;
    this.pause();
    this.frame = null;
    this.root.classList.remove("loading", "guessing");
    const isOffline = error instanceof TypeError;
    this.$(".sentence").shown = null;
    this.$(".sentence").textContent = isOffline ? "The server is not answering. Start it, then press a key." : error.message;
  }

  // Words are painted first. The chart follows with the newest frame, skipping any it missed.
  followWithBars() {
    if (this.barsDue || !this.Plotly) return;
    this.barsDue = true;
    requestAnimationFrame(() => setTimeout(() => {
      this.barsDue = false;
      if (!this.frame || !this.outline?.titles.chart || !this.root.isConnected) return;
      const chart = this.$(".ranking");
      drawBars(this.Plotly, chart, this.frame.bars);
      chart.dataset.step = this.root.dataset.step;
    }));
  }

  moveCursors() {
    for (const plot of this.root.querySelectorAll(".plot")) {
      moveCursor(plot.lastChild, plot.firstChild, this.frame?.cursor ?? null);
    }
  }

  resized() {
    const size = `${this.root.clientWidth} ${this.$(".ranking").clientHeight} ${getComputedStyle(this.root).color}`;
    if (size !== this.size && this.root.clientWidth) this.redraw();
    this.size = size;
  }

  async redraw() {
    const { outline } = this;
    if (!this.Plotly || !outline) return;
    this.followWithBars();
    for (const [index, plot] of this.root.querySelectorAll(".plot").entries()) {
      await new Promise((resolve) => setTimeout(resolve, 20)); // let key presses in between
      if (outline !== this.outline || !plot.clientWidth) return;
      await drawCurve(this.Plotly, plot.firstChild, outline.curves[index].figure);
      this.moveCursors();
    }
  }

  play() {
    if (this.view.step >= this.outline.last) this.go(this.outline.first);
    const tick = () => {
      this.playing = setTimeout(() => {
        const isReady = !this.root.matches(".waiting, .guessing");
        if (isReady) this.go(this.view.step + 1);
        this.view.step < this.outline.last ? tick() : this.act("play");
      }, 1000 / this.$(".speed").value);
    };
    tick();
    this.showPlaying("pause", "Pause");
  }

  pause() {
    clearTimeout(this.playing);
    this.playing = null;
    this.showPlaying("play", "Play");
  }

  showPlaying(icon, label) {
    this.$("[data-action=play] path").setAttribute("d", ICONS[icon]);
    this.$("[data-action=play]").setAttribute("aria-label", label);
  }

  act(action, stride = 1) {
    if (this.hasFailed && !this.outline) return this.open(this.source, {});
    const { step } = this.view;
    const target = { first: 0, back: step - stride, next: step + stride, last: Infinity }[action];
    if (target !== undefined) {
      this.pause();
      return this.go(target);
    }
    if (!this.outline) return;
    if (action === "play") this.playing ? this.pause() : this.play();
    if (action === "jump") this.$(".jump input").select();
    if (action === "guess" || action === "present") this.view[action] = !this.view[action];
    if (action === "leave") this.view.present = false;
    const speed = this.$(".speed");
    const change = { faster: 1, slower: -1 }[action] ?? 0;
    speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + change, 0), SPEEDS.length - 1);
    this.go(this.view.step);
  }

  onKey(event) {
    const { target, key } = event;
    const isOurs = target.closest(".player") === this.root || (this.isMain && !target.closest(".player"));
    const usesKeys = "input:not(.scrubber), textarea, select, [data-link], [role=slider], [role=dialog], [role=menu]";
    if (!isOurs || event.ctrlKey || event.metaKey || event.altKey || target.closest(usesKeys)) return;
    // A control that was tabbed to keeps its own keys. One that was only clicked gives them up.
    const keeps = key === " " ? "button, a, summary, canvas, [role=tab]" : "canvas, [role=tab], [role=radio]";
    if (!this.byPointer && target.closest(keeps)) return;
    const action = {
      ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last", " ": "play",
      g: "jump", p: "present", "+": "faster", "=": "faster", "-": "slower",
      ...(this.view.present && { PageUp: "back", PageDown: "next", Escape: "leave" }), // as clickers send
    }[key.length === 1 ? key.toLowerCase() : key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (this.byPointer) this.focus();
    this.act(action, event.shiftKey ? 10 : 1);
  }

  listen() {
    const { signal } = this.closing;
    // Before anything else on the page is used, the page must know the step.
    const onKey = (event) => {
      if (event.key !== "Tab") return this.onKey(event);
      this.byPointer = false;
      this.flush();
    };
    const onPointer = ({ target }) => {
      this.byPointer = true;
      if (!this.root.contains(target)) this.flush();
    };
    document.addEventListener("keydown", onKey, { signal, capture: true });
    document.addEventListener("pointerdown", onPointer, { signal, capture: true });
    this.root.onclick = ({ target }) => {
      const { action, verdict, go } = target.closest("button")?.dataset ?? {};
      if (action) this.act(action);
      if (go) this.go(Number(go));
      if (verdict) this.answered.set(this.view.step, verdict);
      if (!go && !verdict) return;
      this.focus();
      this.paint();
    };
    this.$(".scrubber").oninput = ({ target }) => this.go(Number(target.value));
    this.$(".jump input").onchange = ({ target }) => this.go(target.value === "" ? this.view.step : this.stepNear(Number(target.value)));
    const leaveOn = (...keys) => ({ key }) => {
      if (keys.includes(key)) this.focus();
    };
    this.$(".jump input").onkeydown = leaveOn("Enter", "Escape");
    this.$("textarea").oninput = ({ target }) => {
      this.typed = true;
      this.setText(target.value.toWellFormed());
      this.go(this.view.step);
    };
    this.$("textarea").onkeydown = leaveOn("Escape");
    this.$(".extra").onchange = ({ target }) => {
      this.focus();
      if (target.value) this.host.picked(target.value);
    };
  }
}
