"""What the ROM says: its addresses, text, tables, maps and scripts."""
