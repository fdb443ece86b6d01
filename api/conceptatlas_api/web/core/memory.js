// What this browser remembers, or with "sessionStorage" this tab. With storage switched off, it is nothing.

export function recall(name, storage = "localStorage") {
  try {
    return window[storage].getItem(name);
  } catch {
    return null;
  }
}

export function remember(name, value, storage = "localStorage") {
  try {
    window[storage].setItem(name, value);
  } catch {
    // Only a convenience is lost.
  }
}
