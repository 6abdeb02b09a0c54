import subprocess
import sys
from datetime import datetime, timedelta, timezone

import pytest
from babel.dates import format_date, format_datetime

from judge.times import day_comes_first, read_time

MOODLE_LANGUAGES = (
    "af ar ar_SY bg bn ca cs cy da de de_AT el en es es_MX et eu fa fi fr fr_CA ga gl he hi hr hu "
    "hy id is it ja ka kk km ko lo lt lv mk mn ms nb nl pl pt pt_PT ro ru sk sl sq sr sr_Latn sv "
    "sw ta th tr uk ur uz vi zh zh_Hant"
)


@pytest.mark.parametrize(
    "text",
    [
        "Monday, 5 October 2026, 1:09 PM",
        "Monday, October 5, 2026, 1:09 p.m.",
        "วันจันทร์, 5 ตุลาคม 2026, 1:09PM",
        "5 ต.ค. 2569 13:09 น.",
        "2026-10-05 13:09:00",
        "2026-10-05T13:09",
        "5.10.2026 13:09",
        "5th of Oct 2026 at 13:09 ICT",
        "วันจันทร์ที่ ๕ เดือนตุลาคม พ.ศ. ๒๕๖๙ เวลา ๑๓:๐๙ น.",
        "lunes, 5 de octubre de 2026, 1:09 p. m.",
        "Montag, 5. Oktober 2026, 13:09",
        "maanantaina 5. lokakuuta 2026, 13.09",
        "lundi 5 octobre 2026, 13 h 09",
        "2026年 10月 05日(月曜日) 13:09",
        "2026年10月5日 星期一 下午1:09",
        "2026. 10. 5. 오후 1:09",
        "Thứ Hai, 5 tháng 10 2026, 1:09 CH",
        "5 EKİM 2026, PAZARTESİ, 13:09",
        "ponedjeljak, 5. listopada 2026., 13:09",
    ],
)
def test_the_spellings_of_a_time(text):
    assert read_time(text, None) == datetime(2026, 10, 5, 13, 9)


def test_a_stated_zone_is_kept():
    assert read_time("2026-10-05T13:09:00+07:00", None).tzinfo == timezone(timedelta(hours=7))


def test_day_and_month_are_told_apart_only_by_another_date():
    text = "5/10/2026 13:09"
    assert read_time(text, day_comes_first([text])) is None
    assert read_time(text, day_comes_first([text, "13/10/2026 1:00"])).month == 10
    assert read_time(text, day_comes_first([text, "5/13/2026 1:00"])).month == 5


@pytest.mark.parametrize("language", MOODLE_LANGUAGES.split())
def test_moodles_format_in_its_languages(language):
    for month in range(1, 13):
        time = datetime(2026, month, (1, 13, 28)[month % 3], (0, 9, 12, 21)[month % 4], 19)
        for text in (
            format_datetime(time, "EEEE, d MMMM y, HH:mm", locale=language),
            format_datetime(time, "EEEE, d MMMM y, h:mm a", locale=language),
            f"{format_date(time, 'full', locale=language)}, {time:%H:%M}",
        ):
            assert read_time(text) == time, text


@pytest.mark.parametrize(
    ("text", "month"),
    [
        ("martes, 13 de enero de 2026, 21:19", 1),
        ("mar. 13 janv. 2026 21:19", 1),
        ("13 marraskuuta 2026 21:19", 11),
        ("piątek, 13 listopada 2026, 21:19", 11),
        ("utorak, 13 listopada 2026, 21:19", 10),
    ],
)
def test_a_month_is_known_by_its_whole_name_and_its_language(text, month):
    assert read_time(text) == datetime(2026, month, 13, 21, 19)


@pytest.mark.parametrize(
    "text",
    [
        "13 listopada 2026, 21:19",  # November in Polish, and October in Croatian.
        "13 srpna 2026 or 13 srpnja, 21:19",
        "mar, 13 xyzzy 2026, 21:19",
        "13 Januar 2026, 9:19 午後",
        "13 marmalade 2026, 21:19",
        "13 January February 2026, 21:19",
        "30 February 2026, 21:19",
        "13 Januar 2026, 11:19 nachts",
    ],
)
def test_a_time_in_doubt_is_not_guessed(text):
    assert read_time(text) is None


def test_a_word_after_the_clock_casts_no_doubt_on_the_month():
    assert read_time("Mar 5, 2026 13:09 ICT") == datetime(2026, 3, 5, 13, 9)


def test_a_word_away_from_the_clock_is_no_half_of_the_day():
    assert read_time("am 5. Oktober 2026, 12:30") == datetime(2026, 10, 5, 12, 30)


def test_a_time_in_figures_needs_no_babel():
    program = (
        "import sys; from judge.times import read_time\n"
        "assert read_time('2026-10-05T09:09:00Z') and 'babel' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
