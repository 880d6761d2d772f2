// The player in a downloaded walkthrough. DATA holds gzipped windows, in base64.

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

const plotly = unpack(DATA.plotly).text().then((code) => {
  document.head.append(Object.assign(document.createElement("script"), { textContent: code }));
  return window.Plotly;
});
const source = {
  isFixed: true,
  outline: () => unpack(DATA.outline).json(),
  frames: (number) => unpack(DATA.frames[number]).json(),
  texts: (number) => unpack(DATA.texts[number]).json(),
};
new Player(document.querySelector("main"), plotly, {}, true).open(source, await unpack(DATA.view).json());
