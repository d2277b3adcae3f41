// What is kept lasts as long as the tab. Each store of an app has its own.
const prefix = `${location.pathname}${location.search} `;

// A browser that forbids storage throws. The page then works until it is reloaded.
function inStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

export function recall(name: string): string {
  return inStorage((storage) => storage.getItem(prefix + name)) ?? "";
}

export function keep(name: string, value: string): void {
  inStorage((storage) => (value ? storage.setItem(prefix + name, value) : storage.removeItem(prefix + name)));
}

// Tabs share only a mark of the latest sign-out, and never a token. A tab that slept through it still finds it.
const signedOut = `${prefix}signed out`;

export function lastSignOut(): string {
  return inStorage(() => localStorage.getItem(signedOut)) ?? "";
}

export function markSignOut(): void {
  inStorage(() => localStorage.setItem(signedOut, String(Date.now())));
}

export function forgetAll(): void {
  inStorage((storage) => {
    for (const key of Object.keys(storage).filter((key) => key.startsWith(prefix))) {
      storage.removeItem(key);
    }
  });
}
