// The player as a Streamlit component, fed by bpe_ui/player/routes.py.

const mounted = new WeakMap();

function loadPlotly() {
  // Streamlit's own bundle sets window.Plotly too, so keep this copy under another name.
  return (window.labPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: "/lab/plotly.js" });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => reject(new Error("The charts could not be loaded. Reload the page."));
    document.head.append(script);
  }));
}

function server(ticket) {
  const ask = async (path, options) => {
    const response = await fetch(`/lab/reel/${ticket}${path}`, options);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  return {
    outline: () => ask(""),
    frames: (number) => ask(`/${number}`),
    texts: (number, text) => ask(`/${number}`, { method: "POST", body: text }),
  };
}

function mount(parent, data) {
  const entry = {};
  const path = location.pathname;
  const showInAddress = () => {
    entry.addressDue = null;
    if (location.pathname !== path) return;
    const url = new URL(location);
    url.searchParams.set(data.param, entry.player.view.step);
    history.replaceState(history.state, "", url);
  };
  const host = {
    // Browsers limit how often the address may change.
    moved: () => (entry.addressDue ??= setTimeout(showInAddress, 120)),
    rested: ({ text, ...view }, typed) => {
      // The text stays in every later report, in case Streamlit folds two of them into one.
      entry.typed ||= typed;
      entry.component.setStateValue("view", { ...view, ...(entry.typed && { text }), ticket: entry.ticket, sent: Date.now() });
    },
    picked: data.canPick && ((choice) => entry.component.setTriggerValue("pick", choice)),
  };
  entry.player = new Player(parent, loadPlotly(), host, data.param === "step");
  addEventListener("lab-address", showInAddress, { signal: entry.player.closing.signal });
  return entry;
}

export default function (component) {
  const { parentElement, data } = component;
  if (!mounted.has(parentElement)) mounted.set(parentElement, mount(parentElement, data));
  const entry = mounted.get(parentElement);
  const { player } = entry;
  const isPushed = data.revision !== entry.revision;
  if (data.ticket !== entry.ticket) {
    // After a corpus is chosen, the arrow keys should step rather than edit its menu.
    if (document.activeElement.matches(".st-key-toolbar [role=combobox]")) player.focus();
    player.open(server(data.ticket), { ...data.view, ...(player.typed && { text: player.view.text }) });
  } else if (isPushed) {
    entry.typed = false;
    player.setText(data.view.text);
    player.go(data.view.step, false);
    if (player.isMain && player.root.getBoundingClientRect().top < 60) player.root.scrollIntoView();
  } else if (!player.typed && !player.root.contains(document.activeElement) && data.view.text !== player.view.text) {
    entry.typed = false; // it was edited in another box on the page
    player.setText(data.view.text);
    player.go(player.view.step, false);
  }
  Object.assign(entry, { component, ticket: data.ticket, revision: data.revision });
  requestAnimationFrame(() => player.resized()); // the theme may have changed
  return () => {
    mounted.delete(parentElement);
    clearTimeout(entry.addressDue);
    player.close();
  };
}
