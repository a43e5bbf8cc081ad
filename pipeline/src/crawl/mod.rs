//! Fetches many pages politely, and extracts from them.
