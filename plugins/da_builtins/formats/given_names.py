"""Common given names. Nothing else tells `Anna, Anna, Ben` from `Sports, Sports, World`."""

import re
from unicodedata import normalize

_NAMES = """
aaron adam ahmed aisha alan alberto alex alexander ali alice alicia amanda amir amy ana andrea
andreas andrew andy angela ann anna anne anthony antonio barbara ben benjamin beth bob brian bruno
carl carla carlos carmen carol caroline catherine charles charlie chen chloe chris christina
christine christopher claire clara claudia dan daniel dave david diana diego dmitri ed eduardo
edward elena elizabeth ella emily emma eric erik eva fatima felix fernando francesca francesco
francisco fred gabriel george giovanni giulia giuseppe greg hannah hans harry hassan heather helen
henry hiroshi hugo ian igor ines irina isabel ivan jack jacob james jane jason javier jean jeff
jennifer jenny jessica jim joao joe johannes john jonas jonathan jorge jose joseph josh juan julia
julie jurgen karen karl kate katie kelly kevin kim klaus lars laura lauren lea lena leo linda lisa
liz louis luca lucas lucia lucy luis lukas luke manuel marc marco maria marie mario markus marta
martin mary matt matthew maya mei melissa mia michael michelle miguel mike mira mohamed mohammed
monica muhammad nancy natalia natasha nick nicolas nicole nina noah olga oliver olivia omar oscar
pablo patricia patrick paul paula pedro peter petra philip pierre priya rachel rahul raj rebecca
richard robert roberto ryan sabine sam samuel sandra sara sarah scott sean sergei simon sofia sophia
sophie stefan stephanie stephen steve steven susan sven tim tom tomas tony thomas ursula victor wei
william wolfgang yuki zoe
"""
_KNOWN = frozenset([*_NAMES.split(), "dr", "mr", "mrs", "ms", "prof"])
_WORD = re.compile("[a-z]+")


def has_given_name(label: str) -> bool:
    plain = normalize("NFD", label.lower()).encode("ascii", "ignore").decode()
    return not _KNOWN.isdisjoint(_WORD.findall(plain))
