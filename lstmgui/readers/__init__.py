"""From files to text, records and tables. Nothing here knows what will be learnt from them."""
