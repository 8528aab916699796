// Play the recording from a unit, and show which units are being said.

const audio = byId("audio");
let loadedFor = null;

function loadRecording(dialog) {
  if (loadedFor !== dialog) {
    loadedFor = dialog;
    audio.pause();
    if (dialog?.audio) audio.src = dialog.audio;
    byId("trouble").textContent = "";
  }
  audio.hidden = !dialog?.audio;
  byId("player").hidden = !dialog?.timed && audio.hidden;
  byId("choose").hidden = !audio.hidden && !byId("trouble").textContent;
}

function play(unit) {
  if (!unit.dialog.audio) return;
  if (!audio.paused && isBeingSaid(unit)) return audio.pause();
  audio.currentTime = unit.start;
  audio.play().catch(() => {}); // The element's own error event tells the reader.
}

const isBeingSaid = (unit) => unit.start - 0.01 <= audio.currentTime && audio.currentTime < unit.end;

function showPlaying() {
  for (const line of document.querySelectorAll(".playing")) line.classList.remove("playing");
  const [playing, head] = [current?.audio && !audio.paused, byId("playhead")];
  head?.classList.toggle("moving", Boolean(playing));
  if (!playing) return;
  head?.setAttribute("x", timelineView.x(audio.currentTime));
  for (const unit of current.units.filter(isBeingSaid)) byId(`unit-${unit.id}`)?.classList.add("playing");
}

audio.ontimeupdate = audio.onpause = audio.onplay = showPlaying;
audio.onerror = () => {
  byId("trouble").textContent = "The recording has moved, or this browser cannot play its format.";
  byId("choose").hidden = false;
};
byId("choose").onclick = () => byId("recording").click();
byId("recording").onchange = ({ target }) => {
  if (!target.files.length) return;
  current.audio = URL.createObjectURL(target.files[0]);
  target.value = "";
  loadedFor = null;
  render();
  audio.focus();
};
