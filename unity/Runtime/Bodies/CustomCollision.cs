using System;
using System.Collections.Generic;
using UnityEngine;

namespace Talus.Unity
{
    /// <summary>A body's own collision settings, for the preset Custom.</summary>
    [Serializable]
    public sealed class CustomCollision
    {
        /// <summary>The preset that stands for these.</summary>
        public const string PresetName = "Custom";

        [Tooltip("Whether it takes part in queries and overlaps, in contacts, or in both.")]
        public CollisionEnabled enabled = CollisionEnabled.QueryAndPhysics;

        [Tooltip("Its object type."), ChannelName]
        public string channel = "WorldDynamic";

        [Tooltip("Its response to each channel that is not listed.")]
        public Response otherChannels = Response.Block;

        [Tooltip("A pair's result is the weaker of its two responses.")]
        public List<ChannelResponse> responses = new List<ChannelResponse>();

        internal static void Respond(ref Collision collision, ulong channels, Response response)
        {
            collision.Blocks = response == Response.Block ? collision.Blocks | channels : collision.Blocks & ~channels;
            collision.Overlaps = response == Response.Overlap
                ? collision.Overlaps | channels : collision.Overlaps & ~channels;
        }

        internal Collision ToDef(World world)
        {
            var def = Collision.Defaults();
            def.Enabled = enabled;
            def.Channel = world.FindChannel(channel);
            Respond(ref def, Constants.AllChannels, otherChannels);
            foreach (var entry in responses)
            {
                Respond(ref def, 1ul << (int)world.FindChannel(entry.channel), entry.response);
            }
            return def;
        }
    }

    /// <summary>How a body treats one channel.</summary>
    [Serializable]
    public sealed class ChannelResponse
    {
        [Tooltip("An object type or a trace channel."), ChannelName]
        public string channel = "Pawn";

        [Tooltip("Block collides, Overlap passes through and can be reported, and Ignore passes unnoticed.")]
        public Response response = Response.Ignore;
    }
}
