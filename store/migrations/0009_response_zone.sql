-- The IANA time zone in which a person answered, for their receipt. Empty where it is not known.
ALTER TABLE responses ADD COLUMN zone TEXT NOT NULL DEFAULT '';
