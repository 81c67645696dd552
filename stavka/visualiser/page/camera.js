// Zoom and pan, for the map and for the tree.

const DRAG_PIXELS = 4;

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  /** Whether the user has taken it over since it was last fitted. */
  moved = false;
  /** Whether the last press was a drag, and so no click. */
  dragged = false;

  constructor(element, [least, most], changed) {
    this.element = element;
    element.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        const [x, y] = this.pointed(event);
        const scale = Math.max(
          least,
          Math.min(most, this.scale * (event.deltaY < 0 ? 1.15 : 1 / 1.15) ** Math.min(1, Math.abs(event.deltaY) / 50)),
        );
        Object.assign(this, {
          x: this.x + x * (this.scale - scale),
          y: this.y + y * (this.scale - scale),
          scale,
          moved: true,
        });
        changed();
      },
      { passive: false },
    );
    element.addEventListener("pointerdown", (down) => {
      const [x, y] = [this.x - down.clientX, this.y - down.clientY];
      const held = new AbortController();
      this.dragged = false;
      addEventListener(
        "pointermove",
        (event) => {
          this.dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_PIXELS;
          if (!this.dragged) return;
          Object.assign(this, { x: x + event.clientX, y: y + event.clientY, moved: true });
          changed();
        },
        { signal: held.signal },
      );
      for (const end of ["pointerup", "pointercancel"])
        addEventListener(end, () => held.abort(), { signal: held.signal });
    });
  }

  get size() {
    const { width, height } = this.element.getBoundingClientRect();
    return [width, height];
  }

  /** The place under the pointer. */
  pointed(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return [(event.clientX - left - this.x) / this.scale, (event.clientY - top - this.y) / this.scale];
  }

  onScreen(x, y) {
    return [this.x + x * this.scale, this.y + y * this.scale];
  }

  centre(x, y, scale = this.scale) {
    const [width, height] = this.size;
    Object.assign(this, { x: width / 2 - x * scale, y: height / 2 - y * scale, scale, moved: true });
  }

  fit([left, top, right, bottom], most = Infinity) {
    const [width, height] = this.size;
    this.centre(
      (left + right) / 2,
      (top + bottom) / 2,
      Math.min(most, width / (right - left), height / (bottom - top)),
    );
    this.moved = false;
  }
}
