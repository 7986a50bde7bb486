using System;
using System.Runtime.InteropServices;

namespace Talus.Unity
{
    /// <summary>Some of the library's structs as a key, which equals any other with the same bytes.</summary>
    internal sealed class Contents<T> where T : unmanaged
    {
        private readonly T[] items;

        public Contents(params T[] items) => this.items = items;

        private ReadOnlySpan<byte> Bytes => MemoryMarshal.AsBytes<T>(items);

        public override bool Equals(object obj) => obj is Contents<T> other && Bytes.SequenceEqual(other.Bytes);

        public override int GetHashCode()
        {
            var hash = 0;
            foreach (var part in Bytes) hash = unchecked(hash * 31 + part);
            return hash;
        }
    }
}
