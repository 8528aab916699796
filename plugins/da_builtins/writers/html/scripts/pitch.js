// The pitch at a boundary.

/** A second on each side of a unit's end, in semitones around the middle of the pitch there. */
function pitchChart({ pitch, pause = 0 }) {
  const [width, height, semitones] = [120, 34, 20];
  const voiced = pitch.filter(Boolean).sort((a, b) => a - b);
  const middle = voiced[voiced.length >> 1];
  const y = (hertz) => height * (0.5 - (12 * Math.log2(hertz / middle)) / semitones);
  // A leap of half an octave between two points is no glide, so the line breaks there.
  const joined = (place) => pitch[place - 1] && Math.abs(Math.log2(pitch[place] / pitch[place - 1])) < 0.5;
  const contour = pitch.map((hertz, place) => {
    const point = `${(place * width) / (pitch.length - 1)} ${y(hertz).toFixed(1)}`;
    return !hertz ? "" : joined(place) ? `L${point}` : `M${point}h0`;
  });
  return element("svg", { class: "pitch", width, height, role: "img" },
    element("title", {}, voiced.length ? `Pitch from ${voiced[0]} to ${voiced.at(-1)} Hz` : "No voiced sound here"),
    element("rect", { x: width / 2, width: (Math.min(pause, 1) * width) / 2, height }),
    element("path", { class: "edge", d: `M${width / 2} 0V${height}` }),
    element("path", { class: "contour", d: contour.join("") }));
}
