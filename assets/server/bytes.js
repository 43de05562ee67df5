// Bytes travel in base64. A file is never decoded here, so that the server sees it as it was saved.
import { Problem } from "./api.js";

/** @param {Blob} blob @returns {Promise<string>} */
export const base64Of = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    // Browsers refuse a file that was saved again after it was chosen.
    reader.onerror = () =>
      reject(new Problem(`${blob instanceof File ? blob.name : "the file"} has changed or moved; choose it again`));
    reader.readAsDataURL(blob);
  });

/** @param {string} base64 */
export const blobOf = (base64) => new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
