// A view's address is the URL's hash: #/VIEW/PART/…

/** @typedef {(string | number)[]} Address */

/** @param {Address} parts */
export const hashOf = (parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

/** @param {Address} parts */
export function goTo(parts) {
  location.hash = hashOf(parts);
}

export function currentAddress() {
  try {
    return location.hash.replace(/^#\/?/, "").split("/").map(decodeURIComponent);
  } catch {
    return [location.hash]; // a stray % sign, which names no view
  }
}
