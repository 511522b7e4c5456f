"""Which name starts at a token, where a vehicle and a town may share one."""

from assistant.reader.name_spotting import Found
from assistant.reader.tokens import text_at
from assistant.reader.town_names import TownNamer


class Namer(TownNamer):
    def name_at(self, start: int) -> Found | None:
        """The longer of a vehicle and a town. Of the same length, "in Tacoma" is the town and "Tacoma" the truck."""
        vehicle, town = self._vehicle(start) or self._sibling(start), self._town(start)
        if vehicle and town and vehicle[1] == town[1]:
            # The "in" of "throw in" leads to no place.
            led = self._leads_to_place(start) and not (self.earlier and self.earlier[-1].says("want", "also"))
            placed = led or self._follows_place(town[1]) or self._adds_a_town(start)
            placed |= bool(self.wishes.cities) and not self._makes_in_play() and text_at(self.tokens, town[1]) == "is"
            return town if placed else vehicle
        found = [one for one in (vehicle, town) if one]
        return max(found, key=lambda one: one[1]) if found else self._trim(start)
