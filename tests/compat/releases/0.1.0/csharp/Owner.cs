using System;
using System.Collections.Generic;
using System.Threading;

namespace Talus
{
    /// <summary>
    /// Holds something of the library's until it is disposed. It has no finalizer: handles live in
    /// defs and arrays, where the collector cannot see that they are still in use.
    /// </summary>
    public abstract class Owner : IDisposable
    {
        private static readonly HashSet<Owner> Living = new HashSet<Owner>();

        private long handle;

        // A world's threads would outlive the domain, since an editor never unloads the library.
        static Owner() => AppDomain.CurrentDomain.DomainUnload += (_, _) => DisposeAll();

        private protected Owner(ulong bits)
        {
            handle = unchecked((long)bits);
            lock (Living) Living.Add(this);
        }

        /// <summary>Whether it has been disposed. Its other members then throw.</summary>
        public bool IsDisposed => Volatile.Read(ref handle) == 0;

        internal static int Count
        {
            get { lock (Living) return Living.Count; }
        }

        private protected ulong Bits
        {
            get
            {
                var bits = Volatile.Read(ref handle);
                return bits != 0 ? unchecked((ulong)bits) : throw new ObjectDisposedException(GetType().Name);
            }
        }

        /// <summary>
        /// Destroys the object, or drops this reference to a counted one. Any thread may call it, a
        /// finalizer's too, and any number of times.
        /// </summary>
        public void Dispose()
        {
            GC.SuppressFinalize(this);
            var bits = Interlocked.Exchange(ref handle, 0);
            if (bits == 0) return;
            lock (Living) Living.Remove(this);
            Release(unchecked((ulong)bits));
        }

        internal static void DisposeAll()
        {
            List<Owner> all;
            lock (Living) all = new List<Owner>(Living);
            foreach (var owner in all) owner.Dispose();
        }

        private protected abstract void Release(ulong bits);
    }
}
