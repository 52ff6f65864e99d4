// Corrections that outlast a reload. A browser may refuse to store anything, as some do in private windows.
class CorrectionStore {
  constructor(key, original) {
    Object.assign(this, { key: `speechseg-corrections-1:${key}`, original, works: true });
  }

  load() {
    try {
      return this.original.with(JSON.parse(localStorage.getItem(this.key)));
    } catch {
      return this.original;
    }
  }

  keep(edition) {
    try {
      if (edition.equals(this.original)) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, JSON.stringify(edition.corrections));
      this.works = true;
    } catch {
      if (this.works) tell("This browser cannot keep your corrections. Use Save JSON before you leave.");
      this.works = false;
    }
  }

  // Without this, two tabs of one page would undo each other's work.
  onChangeElsewhere(use) {
    addEventListener("storage", ({ key }) => key === this.key && use(this.load()));
    addEventListener("pageshow", ({ persisted }) => persisted && this.works && use(this.load()));
  }
}
