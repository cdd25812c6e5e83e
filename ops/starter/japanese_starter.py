"""Trains the starter chooser on three topics: business, health, and general for all the rest.

The only open pages that come with those topics are reports and regulations, from which a
classifier would learn a register and not a subject. So news and chat get topics too, from the
model-written cue words below.
"""

from collections.abc import Iterable

from wordtide.japanese import Analysis, LexicalChooser, analyze
from wordtide.state import State

GENERAL = "general"
_CUES = {
    "business": """企業 会社 経営 経済 景気 売上 売り上げ 利益 赤字 黒字 決算 業績 株 株式 株価 株主
        投資 金融 銀行 融資 金利 資金 資本 資産 負債 為替 市場 取引 買収 倒産 破綻 事業 営業
        顧客 貿易 輸出 輸入 物価 税 税金 財政 雇用 賃金 給料 社員 社長 上司 残業 転職 契約 会計""",
    "health": """病院 医療 医師 医者 看護 患者 病気 疾患 症状 診断 診察 診療 検診 健診 治療 手術
        入院 通院 薬 医薬 処方 副作用 感染 ウイルス ワクチン 接種 インフルエンザ 風邪 癌 がん 血圧
        血液 頭痛 腰痛 発熱 咳 痛み アレルギー 健康 体調 予防 栄養 介護 衛生 保健 歯医者
        糖尿 肺炎 心臓 胃 腸 骨折 喘息 内科 外科""",
}
_TOPIC_OF = {cue: topic for topic, cues in _CUES.items() for cue in cues.split()}
_LEAST_CUES = 3  # different ones
_LEAST_SHARE = 0.025  # of a page's words
_GENERAL_SHARE = 0.01


def train(pages: Iterable[tuple[str, str | None]]) -> State:
    """Learn texts, each with its topic if the source has one. Without dates, no clock starts."""
    chooser = LexicalChooser()
    for text, topic in pages:
        page = analyze(text)
        chooser.learn_one(page, topic=topic or _topic_by_cues(page))
    return chooser.to_state()


def _topic_by_cues(page: Analysis) -> str | None:
    """Return the topic that a page is plainly about, or None if it only touches on one."""
    total = max(sum(page.words.values()), 1)
    found: dict[str, list[int]] = {topic: [] for topic in _CUES}
    for word, count in page.words.items():
        if word in _TOPIC_OF:
            found[_TOPIC_OF[word]].append(count)
    topic = max(found, key=lambda topic: sum(found[topic]))
    share = sum(found[topic]) / total
    if share >= _LEAST_SHARE and len(found[topic]) >= _LEAST_CUES:
        return topic
    return GENERAL if share < _GENERAL_SHARE else None
