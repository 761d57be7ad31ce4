"""The set phrases of ads and plugs outside English.

The multilingual scorer learned from English alone, and its encoder takes these formulas literally:
"präsentiert von" is just "presented by" to it.
"""

import re
from collections.abc import Sequence

import numpy as np

from coldopen_models.bertsum.inputs import Floats

_LOG_ODDS = 7.0  # Enough to outweigh two neighbours that are no ads.
_PHRASES = (
    r"patreon|ko-fi|apple podcasts",
    r"(?:folge|podcast) wird (?:\w+ ){0,2}(?:präsentiert|unterstützt|gesponsert)",
    r"werbepartner|rabattcode|gutscheincode",
    r"mit dem code|abonniert|link in den shown",
    r"patrocinad[oa] p(?:or|el)|n(?:uestro|osso) patrocinador|c[oó]digo (?:de desc|promo)",
    r"con el código|com o cupom|suscr[ií]b[ea]|inscreva-se|se inscreve",
    r"(?:sponsorisée?|vous est présentée?) par|notre sponsor|code promo|avec le code",
    r"abonnez-vous",
    r"(?:sponsorizzat|è offert)[oa] da|codice sconto|con il codice|iscrivetevi",
    r"mogelijk gemaakt door|gesponsord door|kortingscode|abonneer je",
    r"sponsorem (?:tego )?odcinka|kod rabatowy|спонсор (?:этого )?выпуска|промокод|подписывайтесь",
    r"の提供で|クーポンコード|チャンネル登録|フォローをお願い",
    r"由.{1,20}[赞贊]助|[优優]惠[码碼]|折扣[码碼]|[欢歡]迎[订訂][阅閱]",
    r"협찬|할인 코드|구독과 좋아요",
)


def boost_ad_phrases(logits: Floats, sentences: Sequence[str]) -> Floats:
    """The log odds of being a promo, made high wherever a sentence has such a phrase."""
    search = re.compile("|".join(_PHRASES), re.IGNORECASE).search
    return np.where([bool(search(text)) for text in sentences], logits.clip(min=_LOG_ODDS), logits)
