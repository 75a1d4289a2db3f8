export { Cast, type CastOptions } from "./cast.js";
export { Figure, type FigureOptions, type Look } from "./figure.js";
export { loadModel, Model, type Morph } from "./model.js";
