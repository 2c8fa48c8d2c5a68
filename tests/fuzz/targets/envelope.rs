//! The envelope of saves, exports and replays.

/// `data` with its length and its integrity check mended, or no mutation would get past them.
pub fn resealed(data: &[u8]) -> Option<Vec<u8>> {
    let length = data.len().checked_sub(24).filter(|_| data.starts_with(b"\x89"))?;
    let mut file = data[..20 + length].to_vec();
    file[12..20].copy_from_slice(&(length as u64).to_le_bytes());
    file.extend(crc32fast::hash(&file).to_le_bytes());
    Some(file)
}
