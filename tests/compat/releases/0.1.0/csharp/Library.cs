using Talus.Native;

namespace Talus
{
    /// <summary>What belongs to no one world.</summary>
    public static partial class Library
    {
        /// <summary>That of the loaded library. It must be <c>Constants.AbiVersion</c> or more.</summary>
        public static uint AbiVersion => Abi.talus_abi_version();

        /// <summary>How many worlds, shapes and other owners have not been disposed.</summary>
        public static int OwnerCount => Owner.Count;

        /// <summary>
        /// Disposes every owner, which joins all worlds' threads. Unloading the domain does this too.
        /// </summary>
        public static void DisposeAll() => Owner.DisposeAll();
    }
}
