"""Prints the events of the iCalendar text on standard input as JSON, as a parser that is not ours reads them."""

import json
import sys

from icalendar import Calendar

events = [
    [str(event["UID"]), str(event["SUMMARY"]), event.decoded("DTSTART").isoformat(), event.decoded("DTEND").isoformat()]
    for event in Calendar.from_ical(sys.stdin.buffer.read()).walk("VEVENT")
]
print(json.dumps(sorted(events, key=lambda event: event[1])))
