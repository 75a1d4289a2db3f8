export { Cast, type CastOptions } from "./cast.js";
export { Figure, type Look } from "./figure.js";
export { loadModel, Model } from "./model.js";
