"""A feed's live playlist, as hls.js plays it beside a video in Chromium."""

import shutil
import subprocess
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from browser import chromium
from feeding import BULLETIN, cue_times, letters, spoken
from harness import Server, eventually

TOKEN = {"Authorization": "Bearer secret"}
CACHE, PLAYER = Path(__file__).parents[3] / ".cache", "hls.js@1.6.19"
PAGE = """<!doctype html><video muted autoplay></video><script src="hls.js"></script><script>
const video = document.querySelector("video"), hls = new Hls(), shown = new Map();
hls.loadSource("main.m3u8");
hls.attachMedia(video);
video.textTracks.onaddtrack = ({ track }) => {
  const note = (cue) => shown.set(cue.startTime, cue);
  track.oncuechange = () => [...(track.activeCues ?? [])].forEach(note);
};
</script>"""
MAIN = """#EXTM3U
#EXT-X-MEDIA:TYPE=SUBTITLES,GROUP-ID="captions",NAME="English",LANGUAGE="en",DEFAULT=YES,URI="{}"
#EXT-X-STREAM-INF:BANDWIDTH=100000,SUBTITLES="captions"
video.m3u8
"""


@pytest.fixture
def site(tmp_path):
    """A broadcaster's own origin, with a player and a minute of video that starts at 10 s."""
    if not (shutil.which("npm") and shutil.which("ffmpeg")):
        pytest.skip("needs ffmpeg, and npm to fetch hls.js")
    if not (package := CACHE / f"{PLAYER.replace('@', '-')}.tgz").exists():
        CACHE.mkdir(exist_ok=True)
        subprocess.run(["npm", "pack", "--silent", PLAYER], cwd=CACHE, check=True)
    with tarfile.open(package) as files:
        (tmp_path / "hls.js").write_bytes(files.extractfile("package/dist/hls.min.js").read())
    (tmp_path / "index.html").write_text(PAGE)
    picture = "-v error -f lavfi -i color=size=64x64:rate=5:duration=60 -c:v libx264 -g 10 -bf 0"
    stream = "-output_ts_offset 10 -muxdelay 0 -hls_time 2 -hls_playlist_type vod video.m3u8"
    subprocess.run(["ffmpeg", *picture.split(), *stream.split()], cwd=tmp_path, check=True)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_player_on_another_origin_shows_each_cue_at_its_time_as_the_playlist_grows(
    site, tmp_path
):
    def speak(text, start):
        for message in *spoken(text, start=start), {"close": True}:
            assert server.post("feeds/news?lang=en&silence=60", message, TOKEN)[0] == 200
        track = server.request("/v1/feeds/news/captions.vtt", headers=TOKEN)[1]
        return cue_times(track)

    def cues(which):
        script = f"return [...{which}].map((cue) => [cue.startTime, cue.endTime, cue.text])"
        return page.driver.execute_script(script)

    flags = "--token", "secret", "--read-token", "watch", "--allow-origin", site
    with Server(tmp_path / "state", *flags) as server, chromium() as page:
        address = f"{server.wait_until_ready().url}/v1/feeds/news/captions.m3u8"
        (tmp_path / "main.m3u8").write_text(
            MAIN.format(f"{address}?token=watch&mpegts=900000&window=600")
        )
        speak("good evening and welcome to the news", start=1)
        page.visit(site)
        eventually(lambda: cues("shown.values()"), "the first cue to show", seconds=60)
        page.driver.execute_script("video.pause()")

        times = speak(BULLETIN, start=20)
        loaded = lambda: cues("video.textTracks[0].cues")  # noqa: E731
        eventually(lambda: len(loaded()) >= len(times) / 2, "the later segments", seconds=60)
        assert [time for cue in loaded() for time in cue[:2]] == pytest.approx(times, abs=0.01)
        text = " ".join(cue[2] for cue in loaded())
        assert letters(text) == letters(f"good evening and welcome to the news {BULLETIN}")

        page.driver.execute_script("video.currentTime = arguments[0] + 0.1", times[-2])
        eventually(
            lambda: loaded()[-1] in cues("shown.values()"), "the last cue to show", seconds=60
        )
