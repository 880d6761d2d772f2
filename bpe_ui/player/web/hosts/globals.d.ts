// What the hosts find on `window`. JSDoc cannot say this, and only the type checker reads it.

interface Window {
  Plotly: import("../panels/plotly.js").Plotly;
  labPlotly?: Promise<Window["Plotly"]>;
}
