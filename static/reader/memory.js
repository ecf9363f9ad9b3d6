// The browser's own storage. It can be full or switched off, and nothing may break when it is.

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`blindgold:${name}`));
  } catch {
    return null;
  }
}

// Returns whether the value was kept. Null forgets it.
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(`blindgold:${name}`);
    else localStorage.setItem(`blindgold:${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
