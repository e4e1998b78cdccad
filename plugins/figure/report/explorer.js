// The interactive map; explorer.c packs its data. Leaflet pans and zooms. The areas stay in typed
// arrays and are drawn into its tiles, since a layer for each would not scale to a nation.
"use strict";

const TILE = 512;
const css = (colour) => "#" + colour.toString(16).padStart(6, "0");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function unpack(script) {
  const text = atob(script.textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

class Shapes {
  constructor(about, bytes) {
    let at = 0, ring = 0, point = 0, x = 0, y = 0;
    const next = () => {
      let bits = 0, shift = 0, byte;
      do {
        byte = bytes[at++];
        bits |= (byte & 127) << shift;
        shift += 7;
      } while (byte > 127);
      return (bits >>> 1) ^ -(bits & 1);
    };
    this.polygons = about.polygons;
    this.rows = about.ids.length;
    this.firstRing = new Uint32Array(this.rows + 1);
    this.firstPoint = new Uint32Array(about.rings + 1);
    this.xy = new Int32Array(2 * about.points);
    this.boxes = new Float64Array(4 * this.rows);
    for (let row = 0; row < this.rows; row++) {
      let left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity;
      for (let rings = next(); rings > 0; rings--) {
        for (let points = next(); points > 0; points--) {
          this.xy[point++] = x += next();
          this.xy[point++] = y += next();
          left = Math.min(left, x), right = Math.max(right, x);
          top = Math.min(top, y), bottom = Math.max(bottom, y);
        }
        this.firstPoint[++ring] = point;
      }
      this.firstRing[row + 1] = ring;
      this.boxes.set([left, top, right, bottom], 4 * row);
    }
  }

  /** The rows whose boxes meet this one. */
  within(left, top, right, bottom) {
    const found = [], b = this.boxes;
    for (let row = 0, i = 0; row < this.rows; row++, i += 4)
      if (b[i] <= right && b[i + 2] >= left && b[i + 1] <= bottom && b[i + 3] >= top) found.push(row);
    return found;
  }

  /** Leaflet's flat coordinates run north, then east. */
  bounds(rows) {
    let left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity;
    for (const row of rows) {
      const b = this.boxes, i = 4 * row;
      left = Math.min(left, b[i]), top = Math.min(top, b[i + 1]);
      right = Math.max(right, b[i + 2]), bottom = Math.max(bottom, b[i + 3]);
    }
    return L.latLngBounds([-bottom, left], [-top, right]);
  }

  rings(row) {
    const rings = [];
    for (let r = this.firstRing[row]; r < this.firstRing[row + 1]; r++) {
      const ring = [];
      for (let i = this.firstPoint[r]; i < this.firstPoint[r + 1]; i += 2)
        ring.push([-this.xy[i + 1], this.xy[i]]);
      rings.push(ring);
    }
    return rings;
  }

  holds(row, x, y) {
    let inside = false;
    for (const ring of this.rings(row))
      ring.forEach(([north, east], i) => {
        const [north0, east0] = ring.at(i - 1);
        if (north > -y !== north0 > -y && x < east + ((east0 - east) * (-y - north)) / (north0 - north))
          inside = !inside;
      });
    return inside;
  }

  /** The polygon at a place, or the nearest point within reach. */
  find(x, y, reach) {
    if (this.polygons) return this.within(x, y, x, y).findLast((row) => this.holds(row, x, y));
    const gap = (row) => Math.min(...this.rings(row).map(([p]) => Math.hypot(p[1] - x, p[0] + y)));
    const near = this.within(x - reach, y - reach, x + reach, y + reach);
    return near.length ? near.reduce((a, b) => (gap(b) < gap(a) ? b : a)) : undefined;
  }

  /** Draws the tile whose corner is at (left, top), with `scale` pixels to the unit. */
  paint(tile, left, top, scale, colours, radius) {
    const { boxes } = this, spare = (radius + 1) / scale, side = tile.width / scale + spare;
    const pen = tile.getContext("2d", { willReadFrequently: true }); // quicker for many small paths
    const image = pen.createImageData(tile.width, tile.width), pixels = new DataView(image.data.buffer);
    const rows = this.within(left - spare, top - spare, left + side, top + side), large = [];
    for (const row of rows) {
      const x0 = (boxes[4 * row] - left) * scale, x1 = (boxes[4 * row + 2] - left) * scale;
      const y0 = (boxes[4 * row + 1] - top) * scale, y1 = (boxes[4 * row + 3] - top) * scale;
      if (Math.max(x1 - x0, y1 - y0) > 2 || radius > 1) {
        large.push(row);
        continue;
      }
      for (let y = Math.max(Math.floor(y0), 0); y <= y1 + radius && y < tile.width; y++)
        for (let x = Math.max(Math.floor(x0), 0); x <= x1 + radius && x < tile.width; x++)
          pixels.setUint32(4 * (y * tile.width + x), (colours[row] << 8) | 255);
    }
    pen.putImageData(image, 0, 0);
    const bordered = this.polygons ? rows.length < 1500 : radius > 2;
    pen.strokeStyle = "#0002";
    for (const row of large) {
      this.trace(pen, row, left, top, scale, radius);
      pen.fillStyle = css(colours[row]);
      pen.fill("evenodd");
      if (bordered) pen.stroke();
    }
    for (let again = 0; again < 2; again++) pen.drawImage(tile, 0, 0); // closes the seams
  }

  trace(pen, row, left, top, scale, radius) {
    const { xy, firstRing, firstPoint } = this;
    pen.beginPath();
    for (let r = firstRing[row]; r < firstRing[row + 1]; r++) {
      let i = firstPoint[r], lastX = (xy[i] - left) * scale, lastY = (xy[i + 1] - top) * scale;
      pen.moveTo(lastX + radius, lastY);
      if (radius) pen.arc(lastX, lastY, radius, 0, 2 * Math.PI);
      for (i += 2; i < firstPoint[r + 1]; i += 2) {
        const x = (xy[i] - left) * scale, y = (xy[i + 1] - top) * scale;
        if (Math.abs(x - lastX) + Math.abs(y - lastY) > 0.6) pen.lineTo((lastX = x), (lastY = y));
      }
      pen.closePath();
    }
  }
}

function legendOf(column) {
  const block = (colour) => Object.assign(element("i"), { style: `background: ${css(colour)}` });
  const tick = ({ label, at }) => Object.assign(element("span", {}, label), { style: `left: ${100 * at}%` });
  const swatches = column.swatches.map(({ label, colour }) => element("span", {}, block(colour), label));
  const ramp = element("div", { className: "ramp" }, ...column.ramp.map(block), ...column.ticks.map(tick));
  return column.ramp.length ? [ramp, ...swatches] : swatches;
}

const isMissing = (value) => value === null || Number.isNaN(value);

function shown(value) {
  if (isMissing(value)) return "no data";
  if (typeof value === "string") return value;
  return String(Number(value.toPrecision(Math.abs(value) < 1e4 ? 5 : 7)));
}

async function explore(root) {
  const [description, geometry, ...parts] = await Promise.all([...root.querySelectorAll("script")].map(unpack));
  const about = JSON.parse(new TextDecoder().decode(description));
  const shapes = new Shapes(about, new Uint8Array(geometry));
  const { ids, columns } = about;
  columns.forEach((column, c) => {
    column.colours = new Uint32Array(parts[2 * c]);
    column.values ??= new Float32Array(parts[2 * c + 1]);
  });
  const [form, choice, search, message, readout, legend, stage] =
    ["form", "select", "input", "output", ".readout", ".legend", ".map"].map((s) => root.querySelector(s));
  choice.append(...columns.map((column) => new Option(column.title)));
  const chosen = () => columns[choice.selectedIndex];

  const map = L.map(stage, {
    crs: L.CRS.Simple, minZoom: -30, maxZoom: 3, zoomSnap: 0, attributionControl: false, fadeAnimation: false,
  });
  const known = [...ids.keys()].filter((row) => !isMissing(columns[0].values[row]));
  map.fitBounds(shapes.bounds(known.length ? known : ids.keys()), { padding: [12, 12] });
  const home = map.getZoom();
  map.setMinZoom(home - 2);
  const tiles = L.gridLayer({ tileSize: TILE, minZoom: -30, updateWhenZooming: false });
  tiles.createTile = ({ x, y, z }) => {
    const pixels = Math.ceil(TILE * devicePixelRatio), sharp = pixels / TILE, scale = 2 ** z;
    const tile = element("canvas", { width: pixels, height: pixels });
    const radius = shapes.polygons ? 0 : Math.min(5, (150 / Math.sqrt(shapes.rows)) * 2 ** (z - home));
    shapes.paint(tile, (x * TILE) / scale, (y * TILE) / scale, scale * sharp, chosen().colours, radius * sharp);
    return tile;
  };
  tiles.addTo(map);

  let current, outline;
  function point(row) {
    outline?.remove();
    readout.hidden = (current = row) === undefined;
    if (readout.hidden) return;
    const style = { color: "#000", weight: 2, fill: false, interactive: false };
    const rings = shapes.rings(row);
    outline = (shapes.polygons ? L.polygon(rings, style) : L.circleMarker(rings[0][0], style)).addTo(map);
    const line = (column) =>
      element("tr", { className: column === chosen() ? "chosen" : "" },
        element("td", { className: "text" }, column.title), element("td", {}, shown(column.values[row])));
    readout.replaceChildren(element("caption", {}, ids[row]), ...columns.map(line));
  }
  map.on("mousemove click", ({ latlng }) => {
    const row = shapes.find(latlng.lng, -latlng.lat, 6 / 2 ** map.getZoom());
    if (row !== current) point(row);
  });
  choice.onchange = () => {
    legend.replaceChildren(...legendOf(chosen()));
    // Not redraw(), which asks for tiles at the map's fractional zoom.
    tiles.remove().addTo(map);
    point(current);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const wanted = search.value.trim();
    let row = ids.indexOf(wanted);
    if (row < 0 && wanted) row = ids.findIndex((id) => id.toLowerCase().includes(wanted.toLowerCase()));
    const drawn = row >= 0 && shapes.rings(row).length > 0;
    message.textContent = drawn ? "" : "No area on the map has that id.";
    if (!drawn) return;
    const closest = shapes.polygons ? 0 : home + Math.log2(shapes.rows) / 4;
    map.fitBounds(shapes.bounds([row]).pad(2), { animate: false, maxZoom: closest });
    point(row);
  };
  legend.replaceChildren(...legendOf(chosen()));
  root.classList.add("ready");
}

document.querySelectorAll(".explorer").forEach(explore);
