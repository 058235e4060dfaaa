-- Whether a date is when a card is due. While it is null, the property's name decides.
alter table properties add column due boolean;

alter table invitations add column sent_to text;
