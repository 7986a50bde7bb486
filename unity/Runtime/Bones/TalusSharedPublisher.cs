using System;
using UnityEngine;

namespace Talus.Unity
{
    /// <summary>Gathers the shapes around a character once, for all the bone chains under its topmost body.</summary>
    [AddComponentMenu("Talus/Shared Publisher"), DefaultExecutionOrder(ExecutionOrder.Publishers)]
    public sealed class TalusSharedPublisher : TalusComponent
    {
        private const float LeastRadius = 1;

        [Section(Section.SimpleWorldCollision)]
        [Tooltip("Bone chains with this tag, and a Source of Shared or Auto, take its shapes.")]
        public string sharingTag = "";

        [Tooltip("These hold for all who share.")]
        public GatherSettings gather = new GatherSettings();

        private Gatherer gatherer;
        [NonSerialized] private Renderer[] renderers;

        /// <summary>The library's gatherer, which also lists its shapes for a bone solver of your own.</summary>
        public Gatherer Native
        {
            get
            {
                Require();
                return gatherer;
            }
        }

        internal override bool IsMade => gatherer != null;

        private protected override void Push(World world)
        {
            var owner = CarrierOf(transform);
            if (owner == null) throw new InvalidOperationException("there is no body or character at or above it");
            var def = gather.ToDef(world);
            if (IsMade) Remove();
            if (!Needs(owner)) return;
            renderers = owner.GetComponentsInChildren<Renderer>();
            gatherer = Gatherer.Create(owner.MainBody.Id, def);
            gatherer.Publish(world, GatherSettings.Tag(sharingTag));
        }

        private protected override void Remove()
        {
            gatherer.Unpublish(Simulation.World);
            gatherer.Dispose();
            gatherer = null;
        }

        private void LateUpdate()
        {
            Simulation?.Flush();
            if (!IsMade) return;
            var around = new Bounds(transform.position, Vector3.zero);
            foreach (var drawn in renderers)
            {
                if (drawn != null) around.Encapsulate(drawn.bounds);
            }
            gatherer.Update(Simulation.World, around.center, Mathf.Max(around.extents.magnitude, LeastRadius), false,
                Time.deltaTime);
        }
    }
}
