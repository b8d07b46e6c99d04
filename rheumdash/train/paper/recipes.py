"""From a run to a bundle, for each study."""

from typing import Final

from rheumdash.train.paper.flare import bundle as flare
from rheumdash.train.paper.infection import bundle as infection
from rheumdash.train.paper.mortality import bundle as mortality
from rheumdash.train.paper.nonresponse import bundle as nonresponse
from rheumdash.train.paper.tnfi_response import bundle as tnfi_response

RECIPES: Final = {
    "infection": infection.train,
    "tnfi_response": tnfi_response.train,
    "nonresponse": nonresponse.train,
    "mortality": mortality.train,
    "flare": flare.train,
}
